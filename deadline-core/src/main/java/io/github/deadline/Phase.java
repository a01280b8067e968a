package io.github.deadline;

import java.util.Locale;

/** Where a budget ran out. */
public enum Phase {
    /** Before the handler: on the network, in the container's queue or at the entrance. */
    ARRIVAL,
    /** In the application's own code. */
    HANDLER,
    /** In an executor's queue. */
    EXECUTOR,
    /** Waiting for a database connection. */
    POOL,
    /** Running a statement. */
    SQL,
    /** Calling another service, over HTTP or through an integration of your own. */
    HTTP,
    /** Between two attempts. */
    RETRY,
    /** Waiting for a place in a bulkhead. */
    BULKHEAD,
    /** Waiting for a rate limiter's permit. */
    RATE_LIMITER,
    /** Inside a time limiter. */
    TIME_LIMITER;

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** The name used in headers, replies and tags, such as {@code time-limiter}. */
    public String label() {
        return label;
    }
}
