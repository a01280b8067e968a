package io.github.deadline.internal.integration.idempotency;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an {@code Idempotency-Key}: the draft's quoted string, or the bare text that most clients send instead. */
final class KeyHeader {

    static final String NAME = "Idempotency-Key";

    private static final int LONGEST = 255;

    /** A structured field's string. Its parameters mean nothing here. */
    private static final Pattern QUOTED = Pattern.compile("\"((?:[ -~&&[^\"\\\\]]|\\\\[\"\\\\])++)\"(?:;[^,]*)?");

    /** A comma is how a proxy joins two headers. */
    private static final Pattern BARE = Pattern.compile("[ -~&&[^\",]]+");

    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

    private KeyHeader() {}

    /** The key, or null if {@code header} holds no valid one. */
    static @Nullable String parse(String header) {
        String text = header.strip();
        Matcher quoted = QUOTED.matcher(text);
        boolean isQuoted = quoted.matches();
        String key = isQuoted ? ESCAPE.matcher(quoted.group(1)).replaceAll("$1") : text;
        return (isQuoted || BARE.matcher(text).matches()) && key.length() <= LONGEST ? key : null;
    }
}
