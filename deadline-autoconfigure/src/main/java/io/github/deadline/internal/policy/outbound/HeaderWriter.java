package io.github.deadline.internal.policy.outbound;

import org.jspecify.annotations.Nullable;

/** The headers of a request that is about to be sent. */
@FunctionalInterface
public interface HeaderWriter {

    /** Replaces all values under {@code name}, or removes them if {@code value} is null. */
    void replace(String name, @Nullable String value);
}
