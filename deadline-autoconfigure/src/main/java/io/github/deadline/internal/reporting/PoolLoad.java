package io.github.deadline.internal.reporting;

import io.github.deadline.internal.reporting.SlidingWindow.Span;
import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a pool, in the terms of queueing theory.
 *
 * @param arrivalsPerSecond requests for a connection, served or not
 * @param holdMs the mean time that a connection is held
 * @param sqlMs the part of it in which SQL runs
 */
public record PoolLoad(double arrivalsPerSecond, double holdMs, double sqlMs) {

    static PoolLoad of(Span<PoolTally> span) {
        PoolTally tally = span.tally();
        long loans = tally.holds.getTotalCount();
        return new PoolLoad(
                Millis.round(span.perSecond(tally.waits.getTotalCount())),
                Millis.ratio(tally.holdNanos, loans * Nanos.MILLISECOND),
                Millis.ratio(tally.sqlNanos, loans * Nanos.MILLISECOND));
    }

    /** The mean of this load and a newer one, which counts for {@code weight}. */
    PoolLoad blend(PoolLoad newer, double weight) {
        return new PoolLoad(
                Millis.round(arrivalsPerSecond + weight * (newer.arrivalsPerSecond - arrivalsPerSecond)),
                Millis.round(holdMs + weight * (newer.holdMs - holdMs)),
                Millis.round(sqlMs + weight * (newer.sqlMs - sqlMs)));
    }

    /** The part of a loan in which no SQL runs. */
    double idleMs() {
        return holdMs - sqlMs;
    }

    /** How many connections the load would keep busy if nobody had to wait. */
    double connections() {
        return arrivalsPerSecond * holdMs / 1e3;
    }

    /**
     * The mean wait for random arrivals: Erlang's C formula, scaled for the spread of hold times (Allen-Cunneen).
     * Null when the load exceeds the pool, as the queue then grows without end.
     */
    @Nullable
    Double predictedWaitMs(int size, double holdDeviationMs) {
        double load = connections();
        if (load >= size) {
            return null;
        }
        double blocking = 1;
        for (int servers = 1; servers <= size; servers++) {
            blocking = load * blocking / (servers + load * blocking);
        }
        double queueing = size * blocking / (size - load * (1 - blocking));
        double variation = holdMs == 0 ? 0 : Math.pow(holdDeviationMs / holdMs, 2);
        return Millis.round(queueing * holdMs / (size - load) * (1 + variation) / 2);
    }
}
