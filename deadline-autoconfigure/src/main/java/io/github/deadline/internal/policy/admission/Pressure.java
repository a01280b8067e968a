package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/**
 * Tells a standing overload from a burst. A burst is worth queueing, since the resource will catch up. In a standing
 * overload a long queue serves nobody more and makes everybody wait.
 *
 * <p>An overload stands once more work has come than the resource can do, for two windows, and requests are being lost.
 */
final class Pressure {

    private static final long WINDOW = 300 * MILLISECOND;

    /** A window is long enough for the resource to serve this many, or chance would decide it. */
    private static final int FEWEST_TURNS = 12;

    private static final int OVERLOADED = 2;

    /** One above the threshold, so that a single calm window does not end an overload. */
    private static final int HIGHEST = OVERLOADED + 1;

    /** A few losses may be those of impatient callers. */
    private static final double LEAST_LOST = 0.05;

    private int level;
    private boolean standing;
    private boolean measuring;
    private long windowStart;
    private long offered;
    private int arrivals;
    private int lost;

    /** Slow turns end in waves, so a lull in the losses says nothing until it has lasted a turn. */
    private long calmAfter;

    /** Counts a request that would keep the whole resource busy for {@code nanos}. */
    void arrived(long nanos, long now) {
        settle(now);
        if (measuring) {
            offered += nanos;
            arrivals++;
        }
    }

    /** A queue has formed. */
    void queued(long now) {
        if (!measuring) {
            measuring = true;
            startWindow(now);
        }
    }

    /** A request has been refused, or has missed its deadline. Turns now take about {@code turnNanos}. */
    void lost(long turnNanos, long now) {
        queued(now);
        calmAfter = now + turnNanos;
        lost++;
        standing |= level >= OVERLOADED && areMany(lost, arrivals);
    }

    static boolean areMany(int lost, int arrivals) {
        return lost >= Math.max(Gate.FEWEST_WAITERS, LEAST_LOST * arrivals);
    }

    /** Call it before asking, where time may have passed with no arrival. */
    void settle(long now) {
        long elapsed = now - windowStart;
        long window = Math.max(WINDOW, arrivals == 0 ? 0 : FEWEST_TURNS * offered / arrivals);
        if (!measuring || (elapsed < window && offered < 2 * window) || elapsed < WINDOW) {
            return;
        }
        boolean losing = lost > 0 && lost >= LEAST_LOST * arrivals;
        // The costs are estimates, so an overload that still loses requests needs less to go on than to begin.
        boolean overloaded =
                standing ? (lost > 0 || now - calmAfter < 0) && offered > 0.75 * elapsed : offered > elapsed;
        level = overloaded ? Math.min(level + 1, HIGHEST) : (int) Math.max(0, level - Math.max(1, elapsed / window));
        standing = level >= OVERLOADED && (standing || losing);
        measuring = level > 0;
        startWindow(now);
    }

    boolean isStanding() {
        return standing;
    }

    private void startWindow(long now) {
        windowStart = now;
        offered = 0;
        arrivals = 0;
        lost = 0;
    }
}
