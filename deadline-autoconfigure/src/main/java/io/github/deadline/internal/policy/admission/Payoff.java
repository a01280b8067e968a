package io.github.deadline.internal.policy.admission;

/**
 * Whether a limit is worth having. Under one that is, the resource does as much work as it did before, and its turns
 * are quicker. Work is measured in baselines. Guarded by its gate's lock.
 */
final class Payoff {

    /** What a round has shown. */
    enum Verdict {
        FINE,
        /** Most of the work has gone and turns are slow, so the resource is shared or has become slower. */
        WORK_LOST,
        /** As {@link #WORK_LOST}, with turns that stay near their deadlines. */
        NO_HELP
    }

    private static final double LOST = 2.5;
    private static final double NEAR_DEADLINE = 0.6;
    private static final double RECOVERED = 0.4;

    /** A round whose mean is as exact as this needs no others. */
    private static final double EXACT = 0.1;

    private static final double LEAST_WEIGHT = 0.15;
    private static final double FEW_TURNS = 8;

    private double work;
    private double mostWork;

    // Turns served in a nanosecond, and their work, while there was no limit and none was missed.
    private double usualThroughput;
    private double usualWork;

    /** The share of their allowance that the latest turns took. */
    private double nearness;

    private boolean late;
    private long lateSince;
    private long liftedAt;

    /** The answers in a nanosecond under a limit that did not help. 0 once turns are well in time again. */
    private double vainAnswers;

    /** How many turns the resource serves at once. */
    double work() {
        return work;
    }

    double usualThroughput() {
        return usualThroughput;
    }

    /** Takes a round in which something was served. {@code learning} says that a limit has been in force. */
    void measure(Round round, boolean learning, long now) {
        double seen = round.load() / round.stretch();
        double weight = Math.pow(EXACT / round.reading().error(), 2);
        work += (seen - work) * (learning ? Math.min(1, Math.max(LEAST_WEIGHT, weight)) : 1);
        // A write can begin with no time left.
        double used = Math.min(1, round.meanTime() / Math.max(1, round.allowance()));
        nearness += (used - nearness) * Math.min(1, round.turns() / FEW_TURNS);
        if (!learning && round.missed == 0) {
            usualThroughput += (round.throughput(now) - usualThroughput) / FEW_TURNS;
            usualWork += (round.throughput(now) * round.baseline() - usualWork) / FEW_TURNS;
        }
        // In an unfair queue the turns that end first are lucky ones, so the count must bear their time out.
        double proven = Math.min(work, round.throughput(now) * round.baseline());
        mostWork = Math.max(proven, learning ? mostWork : usualWork);
        late &= learning;
        if (nearness < RECOVERED) {
            vainAnswers = 0;
        }
    }

    /** Takes a measured round whose turns all began under the limit. */
    Verdict judge(Round round, long now) {
        boolean lost = mostWork > LOST * work && round.latency() > round.allowance() / 4;
        boolean wasLate = late;
        late = lost && nearness > NEAR_DEADLINE;
        lateSince = wasLate ? lateSince : now;
        // One late round may be the end of a backlog that the resource was still working off.
        if (late && now - lateSince >= round.latency()) {
            late = false;
            liftedAt = now;
            vainAnswers = answers(round);
            return Verdict.NO_HELP;
        }
        return lost && !round.isOverfull() ? Verdict.WORK_LOST : Verdict.FINE;
    }

    /** Whether a round with no limit has answered far more in time than the last limit did. */
    boolean isBetterUnlimited(Round round) {
        // A write is served however late it is, which is no gain to its caller.
        double inTime = round.served == 0 ? 0 : (double) (round.turns() - round.missed) / round.served;
        return vainAnswers > 0 && (!round.beganAfter(liftedAt) || inTime * answers(round) > 2 * vainAnswers);
    }

    /** By Little's law, which a short round upsets less than it does a count. */
    private static double answers(Round round) {
        return round.served == 0 ? 0 : round.load() / (round.stretch() * round.baseline());
    }
}
