package io.github.deadline.internal.policy.admission;

/**
 * How long a resource needs for the turns under way, since they began to take longer. Behind a queue that time keeps
 * growing. Where turns have only become slower, it is longest just after the change, when few of them end.
 */
final class Backlog {

    /** It grows once this many rounds have each found it longer than any before. */
    private static final int RISES = 2;

    /** A surge makes a resource serve more than it did, so one that serves less needs more proof. */
    private static final int RISES_IF_SLOWER = 5;

    private double longestNanos;
    private int rises;

    /** The throughput before the turns began to take longer. */
    private double before;

    // Turns end in waves, so one round says little of how much is served.
    private double served;
    private double servingNanos;

    /** Takes a round in which something was served. {@code earlier} is the usual throughput. */
    boolean keepsLengthening(Round round, boolean stretched, double load, double earlier, long now) {
        if (!stretched) {
            reset();
            return false;
        }
        if (rises == 0) {
            // The first slow round still holds quick turns.
            before = earlier;
        } else {
            served += round.served;
            servingNanos += round.served / round.throughput(now);
        }
        double nanos = round.backlogNanos(load, now);
        if (nanos <= longestNanos) {
            return false;
        }
        longestNanos = nanos;
        rises++;
        return rises >= (served < before * servingNanos ? RISES_IF_SLOWER : RISES);
    }

    void reset() {
        longestNanos = 0;
        rises = 0;
        served = 0;
        servingNanos = 0;
    }
}
