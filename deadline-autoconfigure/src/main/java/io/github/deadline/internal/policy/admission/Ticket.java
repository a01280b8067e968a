package io.github.deadline.internal.policy.admission;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.time.Clock;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One turn at a resource, from its place in the queue to its end. Always {@link #release} it. */
public final class Ticket {

    enum State {
        WAITING,
        HOLDING,
        REFUSED,
        /** It has no claim on the gate: it was released, or was let through without a permit. */
        GONE
    }

    /**
     * What a turn is asked for with.
     *
     * @param step its wait, or null if it will not wait
     * @param ownsStep whether the step ends with the wait at the gate
     * @param allowance the time that the request has for the turn
     */
    record Claim(Budget budget, @Nullable Step step, boolean ownsStep, long allowance, long maxWaitNanos) {}

    final Claim claim;
    final Visit visit;
    final Thread thread = Thread.currentThread();
    final long askedAt;

    /** Whether this is the request's first turn at the resource. */
    final boolean first;

    /** Whether it may be turned away while it waits. */
    final boolean sheddable;

    /** What its route was charged in advance. */
    final long cost;

    /** What its route's turns take when nothing queues. Unlike a cost, it has no lag. */
    final long baseline;

    /** Whether its route was known to hold two connections at once. */
    final boolean nests;

    /** Whether it is a connection beside which its request may ask for another. */
    boolean outer;

    /** How much of a permit it takes. */
    double share = 1;

    /** How long before its deadline it should be admitted. */
    long need;

    long position;
    long order;
    double loadBefore;
    double loadNanosBefore;
    double workBegunBefore;
    double workServedBefore;
    long grantedAt;

    /** Its place among its gate's {@link Permits}, or -1. */
    int slot = -1;

    /** Whether it counts among the turns that hold a thread or a connection for its route. */
    boolean occupies;

    /** Whether it was one of its route's first turns here. */
    boolean beganFirst;

    /** Whether it was given a permit when none was free. */
    boolean overdrawn;

    /** The request's time in other resources before this turn, where that is left out of it. */
    long elsewhereBefore;

    Clock.@Nullable Alarm alarm;

    volatile State state = State.WAITING;
    volatile long heldSince;

    /** Null until the resource has been got. */
    volatile @Nullable BooleanSupplier returned;

    private volatile @Nullable Runnable onDecision;

    Ticket(Claim claim, Visit visit, long cost, long now) {
        this.claim = claim;
        this.visit = visit;
        this.askedAt = now;
        this.first = !visit.started;
        this.sheddable = first && claim.step != null && claim.step.isSheddable();
        this.cost = cost;
        this.baseline = visit.lane.baseline.nanos() > 0 ? (long) visit.lane.baseline.nanos() : Baseline.ASSUMED;
        this.nests = visit.lane.nests;
    }

    /**
     * Blocks until the work may go on, and returns for how long it has queued.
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
                LockSupport.park(visit.gate);
            }
        }
        return confirm();
    }

    public boolean isWaiting() {
        return state == State.WAITING;
    }

    /**
     * In place of {@link #await()}, for a caller that must not block. It may complete on the timer's thread and under
     * the gate's lock, so move to another thread, and then call {@link #confirm()}.
     */
    public CompletableFuture<Ticket> decision() {
        CompletableFuture<Ticket> decision = new CompletableFuture<>();
        onDecision(() -> decision.complete(this));
        if (!isWaiting()) {
            decision.complete(this);
        }
        return decision;
    }

    /**
     * Ends a wait that has been decided, and returns how long it was.
     *
     * @throws DeadlineExceededException if it is turned away
     */
    public long confirm() {
        if (state == State.REFUSED) {
            throw visit.gate.refusal(step());
        }
        endOwnStep();
        return alarm == null ? 0 : visit.gate.now() - askedAt;
    }

    /**
     * Records that the resource has been got.
     *
     * @param returned whether it has been given back, for code that does so behind our back. It must not block.
     */
    public void acquired(BooleanSupplier returned) {
        // A wait inside a pool stays in the cost of a turn that had a permit: it shows what other work leaves over.
        if (!first || overdrawn) {
            heldSince = visit.gate.now();
        }
        this.returned = returned;
    }

    /** As {@link #release(Ending)}, for a connection, which tells nothing of the work that was done on it. */
    public void release() {
        RequestState request = request();
        boolean cut = ranOut() && (request.isSafe() || request.isStopped());
        release(returned == null ? Ending.UNMEASURED : cut ? Ending.CUT : Ending.SERVED);
    }

    /** Gives up the permit or the place in the queue. Safe to repeat. */
    public void release(Ending ending) {
        visit.gate.release(this, ending);
        endOwnStep();
    }

    /** Whether an earlier turn of this request at the resource has been served. */
    public boolean followsServedTurn() {
        return visit.served;
    }

    /** The part of this turn so far that its request has spent in pools, databases and other services. */
    long elsewhereNanos() {
        return request().timeSpent().elsewhereNanos() - elsewhereBefore;
    }

    /** Only a handler's turn encloses those at other resources. */
    boolean isHeldUpElsewhere(long now) {
        return visit.gate.resource.kind() == Resource.Kind.HANDLERS
                && (visit.hasTurnElsewhere(request()) || elsewhereNanos() > (now - grantedAt) / 2);
    }

    boolean isInTime(Ending ending, long now) {
        return ending == Ending.SERVED && now - askedAt <= claim.allowance;
    }

    boolean ranOut() {
        return claim.step != null && !claim.ownsStep && claim.step.remainingNanos() <= 0;
    }

    RequestState request() {
        return claim.budget.request();
    }

    /** Only for a turn that may wait. */
    Step step() {
        return Objects.requireNonNull(claim.step);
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

    private void endOwnStep() {
        if (claim.step != null && claim.ownsStep) {
            claim.step.end();
        }
    }
}
