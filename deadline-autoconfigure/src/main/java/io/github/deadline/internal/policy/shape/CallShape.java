package io.github.deadline.internal.policy.shape;

import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An HTTP call's method and the first word of its path, such as {@code GET /v1/orders/?/?}. Never its query. */
public final class CallShape {

    /** Identifiers and tokens have digits or capitals, or are long. */
    private static final Pattern WORD = Pattern.compile("[a-z_-]{1,20}");

    /** What stands before the name of a resource. After that name, even a plain word may be a caller's value. */
    private static final Pattern PREFIX = Pattern.compile("api|v\\d");

    private static final Pattern METHOD = Pattern.compile("[A-Z]{1,10}");
    private static final int MOST_SEGMENTS = 8;

    private CallShape() {}

    public static String of(String method, @Nullable String path) {
        List<String> segments = Arrays.stream((path == null ? "" : path).split("/"))
                .filter(segment -> !segment.isEmpty())
                .limit(MOST_SEGMENTS)
                .toList();
        StringJoiner shape = new StringJoiner("/");
        boolean leading = true;
        for (String segment : segments) {
            boolean prefix = PREFIX.matcher(segment).matches();
            shape.add(leading && (prefix || WORD.matcher(segment).matches()) ? segment : "?");
            leading &= prefix;
        }
        return (METHOD.matcher(method).matches() ? method : "OTHER") + " /" + shape;
    }
}
