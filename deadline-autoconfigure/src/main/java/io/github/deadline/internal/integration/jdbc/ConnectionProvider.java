package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.Events.PoolState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Gate;
import io.github.deadline.internal.policy.admission.Ticket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every acquire from one pool, and every release to it, passes through here. */
final class ConnectionProvider implements PoolState {

    private static final StepRules RULES = StepRules.of(Phase.POOL).withCut(StepRules.Cut.BEFORE_WORK);

    private final String name;
    private final PoolAdapter pool;
    private final BudgetRuntime runtime;
    private final @Nullable Gate gate;
    private final Supplier<String> subject = this::describe;
    private volatile long lastLent;

    ConnectionProvider(String name, PoolAdapter pool, BudgetRuntime runtime, @Nullable Admission admission) {
        this.name = name;
        this.pool = pool;
        this.runtime = runtime;
        this.lastLent = runtime.clock().nanoTime();
        this.gate = admission == null ? null : admission.openPool(name, pool::size, pool::isClosed);
        if (gate != null) {
            gate.onRefusalAtDoor(() -> runtime.events().poolWaited(name, 0, PoolOutcome.REFUSED));
        }
        runtime.events().poolAdded(name, this);
    }

    Loan acquire() throws SQLException {
        return acquire(runtime.currentBudget());
    }

    private Loan acquire(Budget budget) throws SQLException {
        long start = runtime.clock().nanoTime();
        try {
            return lend(budget.begin(RULES));
        } catch (DeadlineExceededException e) {
            waited(start, e.isRefusal() ? PoolOutcome.REFUSED : PoolOutcome.TIMED_OUT);
            if (DataSources.SPRING_JDBC) {
                LazyTransactions.doomCurrent(e);
            }
            throw timeout(e);
        } catch (SQLException e) {
            // Only HikariCP gives its timeouts a type of their own. An interrupt says nothing of the pool.
            if (e instanceof SQLTransientConnectionException
                    || !Thread.currentThread().isInterrupted()) {
                waited(start, PoolOutcome.TIMED_OUT);
            }
            throw e;
        }
    }

    /** Whether the borrow may have to wait, and what the thread's request wants of it decides for how long. */
    boolean mustKnowPurpose() {
        Budget budget = ThreadScope.current();
        if (budget == null || !budget.mayCleanUp()) {
            return false;
        }
        // A request that was shed is in an overload, where a pool that has room now may have none in a moment.
        DeadlineExceededException last = budget.request().lastExpiry();
        return (last != null && last.isRefusal())
                || pool.active() >= pool.size()
                || waiting() > 0
                || (gate != null && gate.isFull());
    }

    /** Whether the thread's request has been stopped or shed, so that what it does now is clean-up. */
    boolean isForCleanUp() {
        return runtime.currentBudget().request().isStoppedOrShed();
    }

    /** As {@link #acquire()}, for a safe request's clean-up, which waits as it would with no deadline. */
    Loan acquireToWrite() throws SQLException {
        return acquire(runtime.currentBudget().shared());
    }

    /** Throws if the thread's request may no longer read. */
    void checkRead() throws SQLException {
        Budget budget = runtime.currentBudget();
        if (budget.refusesReads()) {
            Step step = budget.beginAnyway(RULES);
            waited(step.startNanos(), PoolOutcome.TIMED_OUT);
            throw timeout(step.expired(null));
        }
    }

    boolean lendsInAutoCommit() {
        return pool.isAutoCommit();
    }

    private SQLException timeout(DeadlineExceededException expiry) {
        return new SQLTransientConnectionException(name + " - " + expiry.getMessage(), expiry);
    }

    private String describe() {
        String failure = connectFailure();
        if (failure != null) {
            return name + " cannot connect: " + failure;
        }
        int active = active();
        long stillSeconds = TimeUnit.NANOSECONDS.toSeconds(runtime.clock().nanoTime() - lastLent);
        return name + " with " + active + " of " + size() + " connections in use"
                + (active >= size() && stillSeconds > 0 ? ", none lent for " + stillSeconds + " s" : "")
                + "; see the poolwait endpoint";
    }

    private Loan lend(Step step) throws SQLException {
        step.about(subject);
        Ticket ticket = gate == null ? null : gate.enter(step, pool.timeoutNanos());
        Connection connection = borrow(step, ticket);
        long acquired = waited(step.startNanos(), PoolOutcome.ACQUIRED);
        lastLent = acquired;
        runtime.events().poolLent(name, step.budget());
        return new Loan(connection, (sound, sqlNanos) -> {
            try {
                pool.giveBack(connection, sound);
            } finally {
                if (ticket != null) {
                    ticket.release();
                }
                runtime.events()
                        .poolReleased(name, step.budget(), runtime.clock().nanoTime() - acquired, sqlNanos);
            }
        });
    }

    private Connection borrow(Step step, @Nullable Ticket ticket) throws SQLException {
        Connection connection = null;
        try {
            connection = pool.borrow(step, ticket == null ? 0 : ticket.await());
            if (connection == null) {
                throw step.expired(null);
            }
            return connection;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException(name + " - Interrupted during connection acquisition", e);
        } finally {
            if (gate != null && step.hasOutlastedObservedLimit()) {
                // The gate never lets a waiter stay until its deadline.
                step.spareRefusal();
            }
            step.end();
            if (ticket != null) {
                settle(ticket, connection);
            }
        }
    }

    private static void settle(Ticket ticket, @Nullable Connection connection) {
        if (connection == null) {
            ticket.release();
        } else {
            ticket.acquired(() -> isClosed(connection));
        }
    }

    private static boolean isClosed(Connection connection) {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    private long waited(long start, PoolOutcome outcome) {
        long now = runtime.clock().nanoTime();
        runtime.events().poolWaited(name, now - start, outcome);
        return now;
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
}
