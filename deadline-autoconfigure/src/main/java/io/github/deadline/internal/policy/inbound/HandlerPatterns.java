package io.github.deadline.internal.policy.inbound;

import org.jspecify.annotations.Nullable;

/** Finds the pattern of the handler that a request would have reached. */
@FunctionalInterface
public interface HandlerPatterns {

    /** {@code path} is within the application, and not yet decoded. */
    @Nullable
    String match(String method, String path);
}
