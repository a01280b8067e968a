package io.github.deadline.internal.policy.retry;

/** What the retry policy knows of one dependency. */
public final class Callee {

    /** With fewer, a slow first call would pass for the usual time. */
    private static final int FEWEST_SAMPLES = 5;

    private final String name;
    private final double retryRatio;
    private final int retriesPerRequest;
    private final long minNanos;
    private final RetryBudget retryBudget;
    private final Latencies latencies = new Latencies();

    /**
     * Starts with a full retry budget.
     *
     * @param retryRatio the retries that each call earns
     * @param retriesPerRequest the retries that a request may make before it has earned any
     * @param minNanos with less than this left, a call is not sent
     */
    public Callee(String name, double retryRatio, int retriesPerRequest, long minNanos) {
        this.name = name;
        this.retryRatio = retryRatio;
        this.retriesPerRequest = retriesPerRequest;
        this.minNanos = minNanos;
        this.retryBudget = new RetryBudget(retryRatio);
    }

    String name() {
        return name;
    }

    RetryBudget retryBudget() {
        return retryBudget;
    }

    Latencies latencies() {
        return latencies;
    }

    /** The least time in which an attempt has an even chance. */
    long usefulNanos() {
        return Math.max(minNanos, latencies.count() < FEWEST_SAMPLES ? 0 : latencies.percentile(0.5));
    }

    /** The retries allowed to a request that has made this many {@code calls}. */
    int allowance(int calls) {
        return retriesPerRequest + (int) (calls * retryRatio);
    }
}
