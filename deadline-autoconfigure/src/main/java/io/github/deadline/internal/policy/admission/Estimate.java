package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/** A moving mean of a time per request, which may come in parts because nobody says which borrow is the last. */
final class Estimate {

    private static final int WINDOW = 16;

    /** A sample counts as at most this many times the mean: one stuck query says little of the next request. */
    private static final int OUTLIER = 4;

    /** With no sample for this long, beyond the time that one takes, the earlier ones count half. */
    private static final long HALF_LIFE = 1_500 * MILLISECOND;

    private long nanos;
    private int requests;

    /** The mean, or 0 before the first sample. */
    long nanos() {
        return nanos;
    }

    /** How far the mean can be relied on, from 0 to 1. */
    double confidence() {
        return (double) requests / WINDOW;
    }

    /** Forgets, by degrees, what has not been seen for {@code idleNanos}. Returns whether that changed anything. */
    boolean fade(long idleNanos) {
        long halvings = idleNanos / (HALF_LIFE + 2 * nanos);
        requests >>= (int) Math.min(halvings, Integer.SIZE - 1);
        if (requests == 0) {
            nanos = 0;
        }
        return halvings > 0;
    }

    void lowerTo(long most) {
        nanos = Math.min(nanos, most);
    }

    /** Takes a request that needed at least {@code least}, which says nothing unless that is above the mean. */
    void addAtLeast(long least) {
        if (least > nanos) {
            add(least, true);
        }
    }

    void add(long sample, boolean firstPart) {
        long part = requests == 0 ? sample : Math.min(sample, OUTLIER * nanos + MILLISECOND);
        if (firstPart || requests == 0) {
            requests = Math.min(requests + 1, WINDOW);
            nanos -= nanos / requests;
        }
        nanos += part / requests;
    }
}
