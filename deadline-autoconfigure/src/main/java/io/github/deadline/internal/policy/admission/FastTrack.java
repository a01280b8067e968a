package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets most requests of a very quick route past an idle gate, whose lock would be a noticeable part of their time. The
 * rest are a sample. One of those that is slow, or has not ended, closes the track.
 */
final class FastTrack {

    private static final long QUICK = MILLISECOND;

    /** It opens after this many quick turns in a row. */
    private static final int STREAK = 32;

    private static final int MOST_PASSES = 15;

    private final AtomicInteger passes = new AtomicInteger();
    private int granted;
    private int streak;

    /** Needs no lock. */
    boolean takePass() {
        return passes.get() > 0 && passes.decrementAndGet() >= 0;
    }

    /**
     * Takes a turn of the sample, under the gate's lock.
     *
     * @param idle whether it was served, and has left the route with no other
     * @param threads the container's, of which requests that hang unseen must not take a telling part
     * @return how many requests have passed since the last
     */
    int ended(long heldNanos, boolean idle, int threads) {
        streak = heldNanos < QUICK ? Math.min(streak + 1, STREAK) : 0;
        int earlier = granted;
        granted = idle && streak == STREAK ? Math.min(MOST_PASSES, threads / 16) : 0;
        return earlier - Math.max(0, passes.getAndSet(granted));
    }
}
