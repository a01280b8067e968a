package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/**
 * What a route's turn at a resource takes when nothing queues there. It follows the route's recent turns quickly
 * downwards and slowly upwards, so that a creeping overload does not pass for the usual time.
 */
final class Baseline {

    /** Stands in for the baseline of a route that has never been served. */
    static final long ASSUMED = 100 * MILLISECOND;

    private static final int WINDOW = 32;

    /** With no more turns than this, their mean is all that there is. */
    private static final int FIRST_TURNS = 8;

    private static final double FALLS_IN = 1_000 * MILLISECOND;
    private static final double RISES_IN = 30_000 * MILLISECOND;

    private final Mean recent = new Mean();

    /** The turns that began first. Those that end first are the shortest, and would give far too low a start. */
    private final Mean first = new Mean();

    private double nanos;
    private int begun;
    private long sampledAt;

    /** 0 before the first turn. */
    double nanos() {
        return nanos;
    }

    /** A turn begins. Returns whether it is one of the first. */
    boolean begin() {
        begun = Math.min(begun + 1, FIRST_TURNS + 1);
        return begun <= FIRST_TURNS;
    }

    /** {@code stretch} is how many times their baseline other turns take in an overload, and 0 outside one. */
    void add(long sample, boolean beganFirst, double stretch, long now) {
        double took = (double) Math.max(sample, 1);
        recent.add(took);
        double unqueued = took / Math.max(1, stretch);
        double target = recent.atMost();
        if (recent.count <= FIRST_TURNS) {
            nanos += (unqueued - nanos) / recent.count;
        } else if (target < nanos || stretch == 0) {
            double period =
                    target < nanos ? Math.max(FALLS_IN, FIRST_TURNS * target) : Math.max(RISES_IN, WINDOW * nanos);
            nanos += (target - nanos) * Math.min(1.0 / FIRST_TURNS, (now - sampledAt) / period);
        }
        if (beganFirst) {
            first.add(unqueued);
            nanos = Math.max(nanos, first.value);
        }
        sampledAt = now;
    }

    /** A moving mean that knows how far off it may be. */
    private static final class Mean {

        private double value;
        private double variance;
        private int count;

        void add(double sample) {
            count = Math.min(count + 1, WINDOW);
            double error = sample - value;
            value += error / count;
            variance += (error * (sample - value) - variance) / count;
        }

        /** A baseline that followed every run of short turns downwards would take usual ones for a queue. */
        double atMost() {
            return value + Math.sqrt(variance / count);
        }
    }
}
