package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/** The turns that ended at a resource within a short while. Times are in nanoseconds. */
final class Round {

    private static final long SHORTEST = 50 * MILLISECOND;

    /** A slow resource is judged on fewer turns after this long. */
    private static final long LONGEST = 500 * MILLISECOND;

    /**
     * One turn.
     *
     * @param allowance the time that its request had for it, before any queue of the starter's
     * @param loadBefore the turns under way as it began, and {@code loadAfter} as it ended, itself included
     * @param leeway how many times their baseline the turns under way as it ended may take
     */
    record Turn(
            Ending ending,
            long nanos,
            double baseline,
            long allowance,
            double loadBefore,
            double meanLoad,
            double loadAfter,
            double leeway) {}

    private static final long SLIGHT_DELAY = 25 * MILLISECOND;

    private final long start;

    int served;
    int cut;
    int refused;

    /** Those that were cut or came late. */
    int missed;

    /** Those that took over half, and over a quarter, of their allowance. */
    int endangered;

    int slow;

    /** How long before the round its oldest turn began. */
    private long lead;

    private double servedNanos;
    private double servedSquares;
    private double servedTimesBaselines;
    private double baselineSquares;
    private double cutNanos;
    private double baselines;
    private double allowances;
    private double lastStretch;
    private double weights;
    private double wasted;
    private double usedOfAllowance;
    private double loadsBefore;
    private double meanLoads;
    private double loadsAfter;

    Round(long start) {
        this.start = start;
    }

    /** Returns whether the turn says anything of the load. Served turns have lately taken {@code usualNanos}. */
    boolean add(Turn turn, double usualNanos, long now) {
        if (turn.ending == Ending.REFUSED) {
            refused++;
            return true;
        }
        if (turn.ending == Ending.SERVED) {
            served++;
            servedNanos += turn.nanos;
            servedSquares += (double) turn.nanos * turn.nanos;
            baselines += turn.baseline;
            servedTimesBaselines += turn.nanos * turn.baseline;
            baselineSquares += turn.baseline * turn.baseline;
            lastStretch = turn.nanos / turn.baseline;
        } else if (turn.ending == Ending.CUT && hadItsChance(turn, usualNanos)) {
            cut++;
            cutNanos += turn.nanos;
        } else {
            return false;
        }
        lead = Math.max(lead, start - (now - turn.nanos));
        boolean wasMissed = turn.ending == Ending.CUT || turn.nanos > turn.allowance;
        missed += wasMissed ? 1 : 0;
        endangered += turn.nanos > turn.allowance / 2 ? 1 : 0;
        slow += turn.nanos > turn.allowance / 4 ? 1 : 0;
        allowances += Math.max(turn.allowance, 0);
        // Long turns make up most of the stretch, so the load that they met counts most.
        double weight = turn.baseline > 0 ? turn.baseline : Baseline.ASSUMED;
        weights += weight;
        wasted += wasMissed ? weight : 0;
        usedOfAllowance += turn.ending == Ending.SERVED ? weight * turn.nanos / Math.max(1, turn.allowance) : 0;
        loadsBefore += weight * turn.loadBefore;
        meanLoads += weight * turn.meanLoad;
        loadsAfter += weight * turn.loadAfter;
        return true;
    }

    /** A caller can choose a budget that no turn fits in, and a queue can leave as little. */
    private static boolean hadItsChance(Turn turn, double usualNanos) {
        return turn.nanos >= Math.max(turn.allowance / 2.0, Math.min(1.1 * usualNanos, 0.9 * turn.allowance))
                && turn.nanos > (turn.baseline > 0 ? 1.1 * turn.baseline : Baseline.ASSUMED);
    }

    /** Whether it has {@code enough} turns, and has lasted {@code baselines} times their baseline. */
    boolean isComplete(int enough, double baselines, long now) {
        long length = now - start;
        return turns() + refused >= enough
                ? length >= Math.max(SHORTEST, baselines * baseline())
                : length >= Math.max(LONGEST, 3 * baseline());
    }

    boolean beganAfter(long time) {
        return start - lead - time >= 0;
    }

    /** Whether {@code count} is at least this {@code share} of the turns. */
    boolean has(double share, int count) {
        return count > 0 && count >= share * turns();
    }

    int turns() {
        return served + cut;
    }

    double baseline() {
        return served == 0 ? 0 : baselines / served;
    }

    double latency() {
        return served == 0 ? 0 : servedNanos / served;
    }

    /** As {@link #latency()}, with the turns that were cut. */
    double meanTime() {
        return (servedNanos + cutNanos) / turns();
    }

    /** The standard deviation of the served turns' time. */
    double spread() {
        return served < 2 ? 0 : Math.sqrt(Math.max(0, servedSquares - servedNanos * latency()) / (served - 1));
    }

    double allowance() {
        return allowances / turns();
    }

    /** The time spent for each unit of work done. It is 1 with no queue, and grows with the load past the limit. */
    double stretch() {
        return (servedNanos + cutNanos) / baselines;
    }

    /** As {@link #stretch()}, of the served alone. Turns that hang while others are quick are no sign of a queue. */
    double servedStretch() {
        return servedNanos / baselines;
    }

    /** Only for a round in which something was served. */
    Reading reading() {
        double stretch = servedStretch();
        double residue = servedSquares - 2 * stretch * servedTimesBaselines + stretch * stretch * baselineSquares;
        // One turn shows nothing of how much they differ.
        double unevenness = served < 2 ? 1 : Math.max(0, residue) / (served - 1) / (latency() * latency());
        return new Reading(meanLoad(), stretch(), baseline(), served, unevenness);
    }

    /** The stretch of the last turn that was served. */
    double lastStretch() {
        return lastStretch;
    }

    double meanLoad() {
        return meanLoads / weights;
    }

    /** The load that its turns found as they began, which is what a queue puts ahead of them. */
    double load() {
        return loadsBefore / weights;
    }

    /** Whether its turns ended under the load that they began under, so that their time is that load's. */
    boolean isSteady() {
        return Math.abs(loadsBefore - loadsAfter) <= 0.2 * Math.max(loadsBefore, loadsAfter);
    }

    /** Whether turns are being missed because they queue: those that are served are near their deadlines too. */
    boolean isOverfull() {
        return wasted >= 0.1 * weights && usedOfAllowance > 0.6 * baselines;
    }

    /**
     * Whether some turns fail while the rest meet no queue, as when one tenant's backend is down. A limit would only
     * keep the rest out.
     */
    boolean isPartlyBroken() {
        return served > 0
                && has(0.1, cut + refused)
                && latency() < allowance() / 4
                && latency() - baseline() < Math.max(SLIGHT_DELAY, baseline() / 2);
    }

    /** Turns served in each nanosecond. */
    double throughput(long now) {
        return served / Math.max((double) (now - start), baseline());
    }

    /** How long the resource needs, at this round's pace, for the {@code load} that is under way. */
    double backlogNanos(double load, long now) {
        return load / throughput(now);
    }
}
