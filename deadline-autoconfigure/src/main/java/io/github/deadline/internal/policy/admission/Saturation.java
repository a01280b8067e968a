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

    /** A callee that is slow by nature has short runs of turns near their deadlines too. */
    private static final int BRINK_TURNS = 48;

    /** Turns that are all cut show a collapse once there have been this many, over this long. */
    private static final int BARREN_TURNS = 20;

    private static final long BARREN_NANOS = 500 * MILLISECOND;

    /** The trailing figures follow no quicker than this, so that a backlog outruns them. */
    private static final long SLOWEST = 3_000 * MILLISECOND;

    private final Backlog backlog = new Backlog();

    // The load, and the stretch, since turns began to take longer. A resource that has only become slower keeps both.
    private double trailingLoad;
    private double trailingStretch;

    /** Behind a queue it stays as it is. Where turns have only become slower, it rises with the load until all end. */
    private double trailingThroughput;

    private boolean wasLosing;
    private long judgedAt;
    private int brinkTurns;
    private int brinkCut;
    private int barrenTurns;
    private long barrenSince;

    /**
     * Takes each round while there is no limit.
     *
     * @param crowded whether the turns under way hold half of the container's threads
     * @param standing whether requests are already being turned away
     * @param earlier the usual throughput
     */
    boolean isShownBy(Round round, double load, boolean crowded, boolean standing, double earlier, long now) {
        if (isRefusing(round, load)) {
            return true;
        }
        if (round.served == 0) {
            return hasCollapsed(round, load, now);
        }
        barrenTurns = 0;
        boolean stretched = round.servedStretch() >= STRETCHED;
        boolean losing = standing && isLosing(round, load, stretched);
        boolean atTheBrink = staysAtTheBrink(round, load);
        boolean pilingUp =
                backlog.keepsLengthening(round, stretched, load, earlier, now) && isPilingUp(round, load, crowded, now);
        boolean shown = (losing && wasLosing) || (stretched && load >= FEWEST && (atTheBrink || pilingUp));
        wasLosing = losing;
        follow(round, stretched ? load : 0, now);
        return shown;
    }

    private void follow(Round round, double load, long now) {
        double gain =
                trailingLoad == 0 || load == 0 ? 1 : Math.min(0.5, (now - judgedAt) / (10 * round.latency() + SLOWEST));
        // The first slow round still holds quick turns, beside which a mere step in the time would pass for growth.
        double stretch =
                trailingLoad == 0 ? Math.max(round.servedStretch(), round.lastStretch()) : round.servedStretch();
        trailingLoad += (load - trailingLoad) * gain;
        trailingStretch += (stretch - trailingStretch) * gain;
        trailingThroughput += (round.throughput(now) - trailingThroughput) * gain;
        judgedAt = now;
    }

    private static boolean isLosing(Round round, double load, boolean stretched) {
        return load >= 2 * FEWEST && round.has(0.2, round.slow) && (stretched || round.has(0.1, round.missed));
    }

    private static boolean isRefusing(Round round, double load) {
        return load >= FEWEST && round.served > 0 && round.refused >= FEWEST && round.has(0.1, round.refused);
    }

    /** A first-in, first-out queue that drops what is late settles with all of its turns near their deadlines. */
    private boolean staysAtTheBrink(Round round, double load) {
        boolean near = round.has(0.25, round.cut) && round.has(0.9, round.endangered) && load >= round.load() * 0.8;
        brinkTurns = near ? brinkTurns + round.turns() : 0;
        brinkCut = near ? brinkCut + round.cut : 0;
        // While most are answered, a limit has little to gain, and much to lose if the resource is only slow.
        return brinkTurns >= BRINK_TURNS && brinkCut >= 0.55 * brinkTurns;
    }

    private boolean isPilingUp(Round round, double load, boolean crowded, long now) {
        double backlogNanos = round.backlogNanos(load, now);
        boolean growing = trailingLoad > 0
                && load >= 1.3 * trailingLoad + 2 * Math.sqrt(trailingLoad)
                // Writes are never cut, and in time their baseline rises with their queue.
                && (round.servedStretch() >= 1.3 * trailingStretch || round.has(0.9, round.missed - round.cut))
                && backlogNanos >= 1.15 * trailingLoad / trailingThroughput;
        boolean telling = round.turns() >= 2 * FEWEST
                || round.stretch() >= 2 * STRETCHED
                || backlogNanos >= 0.75 * round.allowance();
        return growing
                && telling
                && (crowded || backlogNanos >= round.allowance() / 3 || round.has(0.2, round.endangered));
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
        trailingLoad = 0;
        backlog.reset();
        wasLosing = false;
        brinkTurns = 0;
        brinkCut = 0;
        barrenTurns = 0;
    }
}
