package io.github.deadline.internal.policy.shape;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An HTTP call's method and the plain words of its path, such as {@code GET /orders/?/lines}. Never its query. */
public final class CallShape {

    /** Identifiers and tokens have digits or capitals, or are long. */
    private static final Pattern WORD = Pattern.compile("[a-z_-]{0,20}|v\\d");

    private static final Pattern METHOD = Pattern.compile("[A-Z]{1,10}");
    private static final int MOST_SEGMENTS = 8;

    private CallShape() {}

    public static String of(String method, @Nullable String path) {
        String shape = Arrays.stream((path == null ? "" : path).split("/"))
                .filter(segment -> !segment.isEmpty())
                .limit(MOST_SEGMENTS)
                .map(segment -> WORD.matcher(segment).matches() ? segment : "?")
                .collect(Collectors.joining("/"));
        return (METHOD.matcher(method).matches() ? method : "OTHER") + " /" + shape;
    }
}
