package io.github.deadline.internal.policy.pool;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.Events.PoolState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Gate;
import io.github.deadline.internal.policy.sql.SqlSession;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules and the reports of one connection pool. Every borrow begins here. */
public final class PoolPolicy implements PoolState {

    private static final StepRules RULES = StepRules.of(Phase.POOL).withCut(StepRules.Cut.BEFORE_WORK);

    private final String name;
    private final Pool pool;
    private final BudgetRuntime runtime;
    private final @Nullable Gate gate;
    private final Supplier<String> subject = this::describe;

    private volatile long lastLent;

    /** What an adapter tells of its pool. None of it may block or start the pool. */
    public interface Pool extends PoolState {

        /** The pool's own limit on a wait. */
        long timeoutNanos();

        boolean isClosed();
    }

    public PoolPolicy(String name, Pool pool, BudgetRuntime runtime, @Nullable Admission admission) {
        this.name = name;
        this.pool = pool;
        this.runtime = runtime;
        this.lastLent = now();
        this.gate = admission == null ? null : admission.openPool(name, pool::size, pool::isClosed);
        if (gate != null) {
            gate.onRefusalAtDoor(() -> runtime.events().poolWaited(name, 0, PoolOutcome.REFUSED));
        }
        runtime.events().poolAdded(name, this);
    }

    /**
     * Begins a borrow, and puts it in line at the pool's gate.
     *
     * @throws DeadlineExceededException if it must not begin, which has been reported
     */
    public PoolWait begin(Budget budget) {
        return begin(budget, budget);
    }

    private PoolWait begin(Budget borrower, Budget limit) {
        Step step;
        try {
            step = limit.begin(RULES);
        } catch (DeadlineExceededException expiry) {
            turnedAway(now(), expiry);
            throw expiry;
        }
        step.about(subject);
        return new PoolWait(this, borrower, step, gate == null ? null : gate.enter(step, pool.timeoutNanos()));
    }

    /** As {@link #begin}, for a safe request's clean-up, which waits as it would with no deadline. */
    public PoolWait beginToWrite(Budget budget) {
        return begin(budget, budget.shared());
    }

    /** For an adapter that cannot wait to see what a borrow is for. A clean-up may write, so it must not be shed. */
    public PoolWait beginForAnyPurpose(Budget budget) {
        return budget.mayCleanUp() && SqlSession.isCleaningUp(budget) ? beginToWrite(budget) : begin(budget);
    }

    /** Whether a borrow may have to wait, and what the request wants of it decides for how long. */
    public boolean mustKnowPurpose(Budget budget) {
        if (!budget.mayCleanUp()) {
            return false;
        }
        // A request that was shed is in an overload, where a pool that has room now may have none in a moment.
        DeadlineExceededException last = budget.request().lastExpiry();
        return (last != null && last.isRefusal())
                || pool.active() >= pool.size()
                || waiting() > 0
                || (gate != null && gate.isFull());
    }

    /** Throws the expiry of a borrow if the request may no longer read. */
    public void checkRead(Budget budget) {
        if (budget.refusesReads()) {
            Step step = budget.beginAnyway(RULES);
            waited(step.startNanos(), PoolOutcome.TIMED_OUT);
            throw step.expired(null);
        }
    }

    /** The message for the exception of the pool's own library. */
    public String messageFor(DeadlineExceededException expiry) {
        return name + " - " + expiry.getMessage();
    }

    @Override
    public int waiting() {
        return pool.waiting() + (gate == null ? 0 : gate.waiting());
    }

    @Override
    public int active() {
        return pool.active();
    }

    @Override
    public int size() {
        return pool.size();
    }

    @Override
    public @Nullable String connectFailure() {
        return pool.connectFailure();
    }

    boolean hasGate() {
        return gate != null;
    }

    void turnedAway(long startNanos, DeadlineExceededException expiry) {
        waited(startNanos, expiry.isRefusal() ? PoolOutcome.REFUSED : PoolOutcome.TIMED_OUT);
    }

    /** Returns the time at which the wait ended. */
    long waited(long startNanos, PoolOutcome outcome) {
        long now = now();
        runtime.events().poolWaited(name, now - startNanos, outcome);
        return now;
    }

    /** Returns the time at which the loan began. */
    long lent(Budget borrower, long startNanos) {
        long now = waited(startNanos, PoolOutcome.ACQUIRED);
        lastLent = now;
        runtime.events().poolLent(name, borrower);
        return now;
    }

    void released(Budget budget, long lentNanos, long sqlNanos) {
        runtime.events().poolReleased(name, budget, now() - lentNanos, sqlNanos);
    }

    private String describe() {
        String failure = connectFailure();
        if (failure != null) {
            return name + " cannot connect: " + failure;
        }
        int active = active();
        long stillSeconds = TimeUnit.NANOSECONDS.toSeconds(now() - lastLent);
        return name + " with " + active + " of " + size() + " connections in use"
                + (active >= size() && stillSeconds > 0 ? ", none lent for " + stillSeconds + " s" : "")
                + "; see the poolwait endpoint";
    }

    private long now() {
        return runtime.clock().nanoTime();
    }
}
