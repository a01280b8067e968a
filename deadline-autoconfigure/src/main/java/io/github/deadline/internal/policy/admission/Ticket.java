package io.github.deadline.internal.policy.admission;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.time.Clock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One borrow, from its place in the queue to the return of its connection. Always {@link #release()} it. */
public final class Ticket {

    enum State {
        WAITING,
        HOLDING,
        REFUSED,
        /** It has no claim on the gate: it was released, or was let through without a permit. */
        GONE
    }

    final Step step;
    final Visit visit;
    final Thread thread = Thread.currentThread();

    /** Whether this is the request's first borrow from the pool. */
    final boolean first;

    /** Whether it may be turned away while it waits. */
    final boolean sheddable;

    /** What its route was charged in advance. */
    final long cost;

    /** Whether its route was known to hold two connections at once. */
    final boolean nests;

    /** How long before its deadline it should be admitted. */
    long need;

    long position;
    long order;
    Clock.@Nullable Alarm alarm;

    volatile State state = State.WAITING;
    volatile long heldSince;

    /** Null until the pool has given it a connection. */
    volatile @Nullable BooleanSupplier returned;

    private final Gate gate;
    private volatile @Nullable Runnable onDecision;

    Ticket(Gate gate, Step step, Visit visit, long cost) {
        this.gate = gate;
        this.step = step;
        this.visit = visit;
        this.first = !visit.started;
        this.sheddable = first && step.isSheddable();
        this.cost = cost;
        this.nests = visit.lane.nests;
    }

    /**
     * Blocks until the borrow may go on to the pool, and returns for how long it has queued.
     *
     * @throws DeadlineExceededException if it is turned away
     */
    public long await() throws InterruptedException {
        if (state == State.WAITING) {
            Thread waiter = Thread.currentThread();
            onDecision(() -> LockSupport.unpark(waiter));
            while (state == State.WAITING) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                LockSupport.park(gate);
            }
        }
        if (state == State.REFUSED) {
            throw step.remainingNanos() > 0 ? step.refused() : step.expired(null);
        }
        return alarm == null ? 0 : gate.now() - step.startNanos();
    }

    /**
     * Records that the pool gave a connection.
     *
     * @param returned whether it is back in the pool, for code that closes it behind our back. It must not block.
     */
    public void acquired(BooleanSupplier returned) {
        // A first borrow's wait inside the pool stays in its cost: it shows what work outside the gate leaves over.
        if (!first) {
            heldSince = gate.now();
        }
        this.returned = returned;
    }

    /** Gives up the permit or the place in the queue. Call it after the connection is back. Safe to repeat. */
    public void release() {
        gate.release(this);
    }

    /** Runs {@code task}, under the gate's lock, if the ticket is decided from now on. */
    void onDecision(Runnable task) {
        onDecision = task;
    }

    void decide(State decision) {
        state = decision;
        if (alarm != null) {
            alarm.cancel();
        }
        Runnable task = onDecision;
        if (task != null) {
            task.run();
        }
    }
}
