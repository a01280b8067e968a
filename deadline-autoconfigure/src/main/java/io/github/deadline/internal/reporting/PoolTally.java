package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Events.PoolOutcome;
import org.HdrHistogram.Histogram;

/** One pool's waits and loans over a stretch of time. */
final class PoolTally implements SlidingWindow.Tally<PoolTally> {

    final Histogram waits = Millis.histogram(2);
    final Histogram holds = Millis.histogram(2);
    final Counts holdNanosByRoute = new Counts();
    long timeouts;
    long refused;
    long holdNanos;
    long sqlNanos;
    long overrunNanos;

    void waited(long nanos, PoolOutcome outcome) {
        Millis.record(waits, nanos);
        timeouts += outcome == PoolOutcome.TIMED_OUT ? 1 : 0;
        refused += outcome == PoolOutcome.REFUSED ? 1 : 0;
    }

    void held(String route, long hold, long sql, long overrun) {
        Millis.record(holds, hold);
        holdNanosByRoute.add(route, hold);
        holdNanos += hold;
        sqlNanos += sql;
        overrunNanos += overrun;
    }

    @Override
    public void add(PoolTally other) {
        waits.add(other.waits);
        holds.add(other.holds);
        holdNanosByRoute.add(other.holdNanosByRoute);
        timeouts += other.timeouts;
        refused += other.refused;
        holdNanos += other.holdNanos;
        sqlNanos += other.sqlNanos;
        overrunNanos += other.overrunNanos;
    }

    /** Whether more than the odd borrower had to queue or went without. */
    boolean isContended() {
        long noticeableMicros = 5_000;
        return waits.getValueAtPercentile(95) > noticeableMicros || (timeouts + refused) * 100 > waits.getTotalCount();
    }
}
