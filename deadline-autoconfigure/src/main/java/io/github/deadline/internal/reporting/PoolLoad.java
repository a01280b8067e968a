package io.github.deadline.internal.reporting;

import io.github.deadline.internal.reporting.SlidingWindow.Span;
import io.github.deadline.internal.time.Nanos;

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
}
