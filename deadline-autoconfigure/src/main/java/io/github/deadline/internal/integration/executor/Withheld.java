package io.github.deadline.internal.integration.executor;

import org.jspecify.annotations.Nullable;

/** Carries a result past a cache that must not keep it. It is checked, so that no cache error handler takes it. */
final class Withheld extends Exception {

    private static final long serialVersionUID = 1L;

    private final transient @Nullable Object value;

    Withheld(@Nullable Object value) {
        super("The value was computed after an expiry, and is not cached", null, false, false);
        this.value = value;
    }

    @Nullable
    Object value() {
        return value;
    }
}
