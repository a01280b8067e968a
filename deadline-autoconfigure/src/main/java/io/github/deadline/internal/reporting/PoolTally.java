package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.time.Nanos;
import org.HdrHistogram.Histogram;

/** One pool's waits and loans over a stretch of time. */
final class PoolTally implements SlidingWindow.Tally<PoolTally> {

    /** A shorter wait is the cost of borrowing, and no sign of a queue. */
    static final long NOTICEABLE_MILLIS = 5;

    /** Starting the pool, or opening a connection, holds up the first borrower or two of a quiet service. */
    private static final int FEW_BORROWERS = 2;

    final Histogram waits = Millis.histogram(2);
    final Histogram holds = Millis.histogram(2);
    final Counts holdNanosByRoute = new Counts();
    long timeouts;
    long refused;
    long holdNanos;
    long sqlNanos;
    long overrunNanos;
    private long queued;
    private long wentWithout;
    private long heldUp;
    private long heldUpByFullPool;

    static boolean isHeldUp(long nanos, PoolOutcome outcome) {
        return nanos > NOTICEABLE_MILLIS * Nanos.MILLISECOND || outcome == PoolOutcome.REFUSED;
    }

    /** {@code full} is whether most connections were in use, and matters only if the borrower {@link #isHeldUp}. */
    void waited(long nanos, PoolOutcome outcome, boolean full) {
        if (isHeldUp(nanos, outcome)) {
            heldUp++;
            heldUpByFullPool += full ? 1 : 0;
        }
        Millis.record(waits, nanos);
        timeouts += outcome == PoolOutcome.TIMED_OUT ? 1 : 0;
        refused += outcome == PoolOutcome.REFUSED ? 1 : 0;
        boolean noticeable = nanos > NOTICEABLE_MILLIS * Nanos.MILLISECOND;
        queued += noticeable ? 1 : 0;
        // One that timed out at once had spent its budget elsewhere, which says nothing of the pool.
        wentWithout += outcome == PoolOutcome.REFUSED || (outcome == PoolOutcome.TIMED_OUT && noticeable) ? 1 : 0;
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
        queued += other.queued;
        wentWithout += other.wentWithout;
        heldUp += other.heldUp;
        heldUpByFullPool += other.heldUpByFullPool;
    }

    /** Whether more than the odd borrower had to queue or went without. */
    boolean isContended() {
        long borrowers = waits.getTotalCount();
        return queued > Math.max(FEW_BORROWERS, borrowers / 20)
                || wentWithout > Math.max(FEW_BORROWERS, borrowers / 100);
    }

    /** Whether most borrowers who waited did so for want of a free connection, and not for a processor, say. */
    boolean wasFull() {
        return heldUpByFullPool * 2 > heldUp;
    }

    /** Whether most of all borrowers found the pool full. */
    boolean wasMostlyFull() {
        return heldUpByFullPool * 2 > waits.getTotalCount();
    }

    /** Whether borrowers went without, and no loan ended. */
    boolean servedNobody() {
        return wentWithout > 0 && holds.getTotalCount() == 0;
    }
}
