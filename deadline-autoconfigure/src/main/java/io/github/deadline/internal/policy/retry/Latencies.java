package io.github.deadline.internal.policy.retry;

import java.util.Arrays;

/** The durations of the latest calls that succeeded. They are kept by count, so that an outage does not erase them. */
final class Latencies {

    static final int WINDOW = 200;

    private final long[] samples = new long[WINDOW];
    private long count;

    synchronized void record(long nanos) {
        samples[(int) (count++ % WINDOW)] = nanos;
    }

    /** How many samples there have ever been. */
    synchronized long count() {
        return count;
    }

    /** The sample at {@code fraction} of the way up, rounded down so that one cold start is left out. 0 with none. */
    long percentile(double fraction) {
        long[] sorted;
        synchronized (this) {
            sorted = Arrays.copyOf(samples, (int) Math.min(count, WINDOW));
        }
        Arrays.sort(sorted);
        return sorted.length == 0 ? 0 : sorted[(int) (fraction * (sorted.length - 1))];
    }
}
