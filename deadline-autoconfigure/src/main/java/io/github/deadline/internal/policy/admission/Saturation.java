package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/**
 * Decides when a resource needs a limit. Slow turns alone are no reason, since it may just have become slower. There
 * must also be a backlog that grows, or requests that are being lost to one.
 */
final class Saturation {

    private static final double STRETCHED = 1.5;

    /** Fewer turns at once than this are no backlog. */
    private static final int FEWEST = 4;

    /** Turns that are all cut show a collapse once there have been this many, over this long. */
    private static final int BARREN_TURNS = 8;

    private static final long BARREN_NANOS = 500 * MILLISECOND;

    /** The load when turns began to take longer. A resource that has only become slower is at its new load by then. */
    private double loadAtStretch;

    private int barrenTurns;
    private long barrenSince;

    /**
     * Takes each round while there is no limit.
     *
     * @param crowded whether the turns under way hold half of the container's threads
     * @param standing whether requests are already being turned away
     */
    boolean isShownBy(Round round, double load, boolean crowded, boolean standing, long now) {
        if (round.refused >= FEWEST && round.has(0.1, round.refused)) {
            return true;
        }
        if (round.served == 0) {
            return hasCollapsed(round, load, now);
        }
        barrenTurns = 0;
        boolean stretched = round.stretch() >= STRETCHED;
        loadAtStretch = !stretched ? 0 : loadAtStretch == 0 ? load : loadAtStretch;
        if (load < FEWEST) {
            return false;
        }
        boolean losing = standing && round.has(0.2, round.slow) && (stretched || round.has(0.1, round.missed));
        return losing || (stretched && (isAtTheBrink(round, load) || isPilingUp(round, load, crowded, now)));
    }

    /** A first-in, first-out queue that drops what is late settles with all of its turns near their deadlines. */
    private static boolean isAtTheBrink(Round round, double load) {
        return round.has(0.25, round.cut) && round.has(0.9, round.endangered) && load >= round.load() * 0.8;
    }

    private boolean isPilingUp(Round round, double load, boolean crowded, long now) {
        boolean growing = load >= 1.3 * loadAtStretch + 2 * Math.sqrt(loadAtStretch);
        double backlogNanos = load / round.throughput(now);
        return growing && (crowded || backlogNanos >= round.allowance() / 3 || round.has(0.2, round.endangered));
    }

    private boolean hasCollapsed(Round round, double load, long now) {
        if (barrenTurns == 0) {
            barrenSince = now;
        }
        barrenTurns += round.cut;
        return round.cut > 0
                && barrenTurns >= BARREN_TURNS
                && now - barrenSince >= BARREN_NANOS
                && load >= Math.max(FEWEST, round.load() / 2);
    }

    /** Nothing is under way, so whatever comes next is a new start. */
    void reset() {
        loadAtStretch = 0;
        barrenTurns = 0;
    }
}
