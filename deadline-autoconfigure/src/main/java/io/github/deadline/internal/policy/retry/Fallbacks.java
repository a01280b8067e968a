package io.github.deadline.internal.policy.retry;

import io.github.deadline.internal.budget.Budget;

/** Tells a request that it goes without a result, so that a fallback's answer does not pass for a sound one. */
public final class Fallbacks {

    private Fallbacks() {}

    /** An open circuit {@code breaker} has turned a call away. */
    public static void reportRejection(Budget budget, String breaker) {
        budget.request().rejectedBy(breaker);
    }

    /** As {@link #reportRejection}, where the breaker has reported that without knowing the request. */
    public static void noteRejection(Budget budget, String breaker) {
        budget.request().setbacks().rejectedBy(breaker);
    }

    public static void noteTimeout(Budget budget) {
        budget.request().setbacks().lostResult();
    }
}
