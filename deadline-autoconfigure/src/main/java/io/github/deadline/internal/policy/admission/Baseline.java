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

    private double recent;
    private double nanos;
    private int turns;
    private long sampledAt;

    /** 0 before the first turn. */
    double nanos() {
        return nanos;
    }

    /** {@code stretch} is how many times their baseline other turns take in an overload, and 0 outside one. */
    void add(long sample, double stretch, long now) {
        turns = Math.min(turns + 1, WINDOW);
        recent += (Math.max(sample, 1) - recent) / turns;
        if (turns <= FIRST_TURNS) {
            nanos += (Math.max(sample, 1) / Math.max(1, stretch) - nanos) / turns;
        } else if (recent < nanos || stretch == 0) {
            double period = recent < nanos ? FALLS_IN : Math.max(RISES_IN, WINDOW * nanos);
            nanos += (recent - nanos) * Math.min(1.0 / FIRST_TURNS, (now - sampledAt) / period);
        }
        sampledAt = now;
    }
}
