package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/**
 * Tells a standing overload from a burst. A burst is worth queueing, since the resource will catch up. In a standing
 * overload a long queue serves nobody more and makes everybody wait.
 *
 * <p>An overload stands once requests have been refused, and more work has come than it can do, for two windows.
 */
final class Pressure {

    private static final long WINDOW = 300 * MILLISECOND;
    private static final int STANDING = 2;

    /** One above the threshold, so that a single calm window does not end an overload. */
    private static final int HIGHEST = STANDING + 1;

    private int level;
    private boolean measuring;
    private boolean refusedAny;
    private long windowStart;
    private long offered;

    /** Counts a request that would keep the whole resource busy for {@code nanos}. */
    void arrived(long nanos, long now) {
        if (!measuring) {
            return;
        }
        long elapsed = now - windowStart;
        if (elapsed >= WINDOW) {
            boolean overloaded = refusedAny && offered > elapsed;
            level = overloaded ? Math.min(level + 1, HIGHEST) : (int) Math.max(0, level - elapsed / WINDOW);
            measuring = level > 0;
            startWindow(now);
        }
        offered += nanos;
    }

    void refused(long now) {
        if (!measuring) {
            measuring = true;
            startWindow(now);
        }
        refusedAny = true;
    }

    /** Call it before asking, where time may have passed with no arrival. */
    void settle(long now) {
        arrived(0, now);
    }

    boolean isStanding() {
        return level >= STANDING;
    }

    private void startWindow(long now) {
        windowStart = now;
        offered = 0;
        refusedAny = false;
    }
}
