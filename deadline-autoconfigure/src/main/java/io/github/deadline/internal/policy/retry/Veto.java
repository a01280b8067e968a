package io.github.deadline.internal.policy.retry;

import java.util.Locale;

/** Why a retry was not made. */
enum Veto {
    /** The attempt may have written, and had no idempotency key. */
    UNKEYED_WRITE(true),
    /** The back-off and a useful try no longer fit. A caller with a timeout for each attempt may have more time. */
    NO_TIME(false),
    /** A layer above is retrying already. */
    RETRIED_ABOVE(false),
    /** A layer below, in the callee or in this process, has given up. */
    RETRIED_BELOW(true),
    /** The request has used its retries. */
    REQUEST_ALLOWANCE(true),
    /** The dependency has had its share of retries. */
    RETRY_BUDGET(true);

    private final boolean bindsCallers;
    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    Veto(boolean bindsCallers) {
        this.bindsCallers = bindsCallers;
    }

    /** Whether a retry by a layer above would get round the reason. */
    boolean bindsCallers() {
        return bindsCallers;
    }

    String label() {
        return label;
    }
}
