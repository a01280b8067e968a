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

    /** For each turn of the sample. No more than these can be under way unseen when a route hangs. */
    private static final int PASSES = 15;

    private final AtomicInteger passes = new AtomicInteger();
    private int streak;

    /** Needs no lock. */
    boolean takePass() {
        return passes.get() > 0 && passes.decrementAndGet() >= 0;
    }

    /** Call it under the gate's lock. {@code idle} says that the turn was served and has left the route with none. */
    void ended(long heldNanos, boolean idle) {
        streak = heldNanos < QUICK ? Math.min(streak + 1, STREAK) : 0;
        passes.set(idle && streak == STREAK ? PASSES : 0);
    }
}
