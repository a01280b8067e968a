package io.github.deadline.internal.policy.pool;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.admission.Ending;
import io.github.deadline.internal.policy.admission.Ticket;
import org.jspecify.annotations.Nullable;

/** One borrow, from its wait at the gate and in the pool until its connection goes back. */
public final class PoolWait {

    private final PoolPolicy pool;
    private final Budget borrower;
    private final Step step;
    private final @Nullable Ticket ticket;

    private volatile long lentNanos;

    PoolWait(PoolPolicy pool, Budget borrower, Step step, @Nullable Ticket ticket) {
        this.pool = pool;
        this.borrower = borrower;
        this.step = step;
        this.ticket = ticket;
    }

    public Step step() {
        return step;
    }

    /** Its place at the gate, or null if it goes straight to the pool. */
    public @Nullable Ticket ticket() {
        return ticket;
    }

    /** The waiting is over, with or without a connection. Safe to repeat. */
    public void end() {
        if (pool.hasGate() && step.hasOutlastedObservedLimit()) {
            // The gate never lets a waiter stay until its deadline.
            step.spareRefusal();
        }
        step.end();
    }

    /** It got no connection, because of the deadline or the gate. */
    public void turnedAway(DeadlineExceededException expiry) {
        pool.turnedAway(step.startNanos(), expiry);
    }

    /** It got no connection within the pool's own limit. */
    public void timedOut() {
        pool.waited(step.startNanos(), PoolOutcome.TIMED_OUT);
    }

    public void acquired() {
        lentNanos = pool.lent(borrower, step.startNanos());
    }

    /** The connection has gone back, having run SQL for {@code sqlNanos} of its time. */
    public void released(long sqlNanos) {
        if (ticket != null) {
            ticket.release();
        }
        pool.released(borrower, lentNanos, sqlNanos);
    }

    /** As {@link #released}, for an adapter that has not called {@link Ticket#acquired}. */
    public void releasedUnwatched(long sqlNanos) {
        if (ticket != null) {
            ticket.release(borrower.request().isStopped() ? Ending.CUT : Ending.SERVED);
        }
        pool.released(borrower, lentNanos, sqlNanos);
    }
}
