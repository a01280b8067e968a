package io.github.deadline.internal.policy.retry;

/** The retries that one dependency can take: a part of its recent calls, and a few more so that quiet ones get some. */
public final class RetryBudget {

    private static final double IN_HAND = 10;
    private static final double FREE_PER_SECOND = 1;

    /** With fewer, a slow first call would pass for the usual time. */
    private static final int FEWEST_SAMPLES = 5;

    private final String dependency;
    private final double ratio;
    private final int perRequest;
    private final long minNanos;
    private final Latencies latencies = new Latencies();
    private double tokens = IN_HAND;
    private long settledAt;
    private boolean used;

    /** Each call earns {@code ratio} retries, and a request may make {@code perRequest} before it has earned any. */
    public RetryBudget(String dependency, double ratio, int perRequest, long minNanos) {
        this.dependency = dependency;
        this.ratio = ratio;
        this.perRequest = perRequest;
        this.minNanos = minNanos;
    }

    String dependency() {
        return dependency;
    }

    void succeeded(long nanos) {
        latencies.record(nanos);
    }

    /** The least time in which an attempt has an even chance. */
    long usefulNanos() {
        return Math.max(minNanos, latencies.count() < FEWEST_SAMPLES ? 0 : latencies.percentile(0.5));
    }

    /** The retries allowed to a request that has made this many {@code calls}. */
    int allowance(int calls) {
        return perRequest + (int) (calls * ratio);
    }

    /** Counts a call that is no retry. */
    synchronized void earn(long now) {
        settle(now);
        tokens += ratio;
    }

    synchronized boolean trySpend(long now) {
        settle(now);
        if (tokens < 1) {
            return false;
        }
        tokens--;
        return true;
    }

    private void settle(long now) {
        if (used && now - settledAt <= 0) {
            return;
        }
        double seconds = used ? (now - settledAt) / 1e9 : 0;
        used = true;
        settledAt = now;
        // Savings fade to about one second's worth, or a good hour would pay for a storm.
        tokens = tokens > IN_HAND
                ? IN_HAND + (tokens - IN_HAND) / (1 + seconds)
                : Math.min(IN_HAND, tokens + seconds * FREE_PER_SECOND);
    }
}
