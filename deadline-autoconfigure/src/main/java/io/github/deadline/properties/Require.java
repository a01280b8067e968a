package io.github.deadline.properties;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks on bound values. Boot's failure report adds the prefix of the key. */
final class Require {

    private Require() {}

    static void positive(String key, @Nullable Duration value) {
        that(value == null || value.compareTo(Duration.ZERO) > 0, key, "must be longer than 0", value);
    }

    static void notNegative(String key, @Nullable Duration value) {
        that(value == null || !value.isNegative(), key, "must not be negative", value);
    }

    /** Returns the name without surrounding spaces, or null for a blank one. */
    static @Nullable String headerName(String key, @Nullable String value) {
        if (value == null || value.isBlank()) {
            return null;
        }
        that(value.strip().matches("[\\w!#$%&'*+.^`|~-]+"), key, "must be a header name", value);
        return value.strip();
    }

    static void atLeast(int least, String key, @Nullable Number value) {
        that(value == null || value.doubleValue() >= least, key, "must be at least " + least, value);
    }

    static void that(boolean valid, String key, String rule, @Nullable Object value) {
        if (!valid) {
            Object shown = value instanceof Duration duration ? duration.toMillis() + "ms" : value;
            throw new IllegalArgumentException("'" + key + "' " + rule + ", but is " + shown);
        }
    }
}
