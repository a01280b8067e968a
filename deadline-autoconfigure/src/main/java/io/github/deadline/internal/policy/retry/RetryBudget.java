package io.github.deadline.internal.policy.retry;

/** The retries that one dependency can take: a part of its recent calls, and a few more so that quiet ones get some. */
final class RetryBudget {

    private static final double IN_HAND = 10;
    private static final double FREE_PER_SECOND = 1;

    private final double ratio;
    private double tokens = IN_HAND;
    private long settledAt;
    private boolean used;

    RetryBudget(double ratio) {
        this.ratio = ratio;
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
