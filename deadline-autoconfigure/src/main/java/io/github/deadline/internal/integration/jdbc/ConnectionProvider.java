package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.pool.PoolPolicy;
import io.github.deadline.internal.policy.pool.PoolWait;
import io.github.deadline.internal.policy.sql.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Every acquire from one pool, and every release to it, passes through here. */
final class ConnectionProvider {

    private final String name;
    private final PoolAdapter pool;
    private final BudgetRuntime runtime;
    private final PoolPolicy policy;

    ConnectionProvider(String name, PoolAdapter pool, BudgetRuntime runtime, @Nullable Admission admission) {
        this.name = name;
        this.pool = pool;
        this.runtime = runtime;
        this.policy = new PoolPolicy(name, pool, runtime, admission);
    }

    Loan acquire() throws SQLException {
        return acquire(PoolPolicy::begin);
    }

    /** As {@link #acquire()}, for a safe request's clean-up. */
    Loan acquireToWrite() throws SQLException {
        return acquire(PoolPolicy::beginToWrite);
    }

    private Loan acquire(BiFunction<PoolPolicy, Budget, PoolWait> begin) throws SQLException {
        try {
            return lend(begin.apply(policy, runtime.currentBudget()));
        } catch (DeadlineExceededException e) {
            if (DataSources.SPRING_JDBC) {
                LazyTransactions.doomCurrent(e);
            }
            throw timeout(e);
        }
    }

    /** Whether the borrow should be put off until the thread's request shows what it is for. */
    boolean mustKnowPurpose() {
        Budget budget = ThreadScope.current();
        return budget != null && policy.mustKnowPurpose(budget);
    }

    boolean isForCleanUp() {
        return SqlSession.isCleaningUp(runtime.currentBudget());
    }

    /** Throws if the thread's request may no longer read. */
    void checkRead() throws SQLException {
        try {
            policy.checkRead(runtime.currentBudget());
        } catch (DeadlineExceededException e) {
            throw timeout(e);
        }
    }

    boolean lendsInAutoCommit() {
        return pool.isAutoCommit();
    }

    private SQLException timeout(DeadlineExceededException expiry) {
        return new SQLTransientConnectionException(policy.messageFor(expiry), expiry);
    }

    private Loan lend(PoolWait wait) throws SQLException {
        Connection connection;
        try {
            connection = borrow(wait);
        } catch (DeadlineExceededException e) {
            wait.turnedAway(e);
            throw e;
        } catch (SQLException e) {
            // Only HikariCP gives its timeouts a type of their own. An interrupt says nothing of the pool.
            if (e instanceof SQLTransientConnectionException
                    || !Thread.currentThread().isInterrupted()) {
                wait.timedOut();
            }
            throw e;
        }
        wait.acquired();
        return new Loan(connection, (sound, sqlNanos) -> {
            try {
                pool.giveBack(connection, sound);
            } finally {
                wait.released(sqlNanos);
            }
        });
    }

    private Connection borrow(PoolWait wait) throws SQLException {
        Ticket ticket = wait.ticket();
        Connection connection = null;
        try {
            connection = pool.borrow(wait.step(), ticket == null ? 0 : ticket.await());
            if (connection == null) {
                throw wait.step().expired(null);
            }
            return connection;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException(name + " - Interrupted during connection acquisition", e);
        } finally {
            wait.end();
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
}
