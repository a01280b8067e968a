package io.github.deadline.internal.jdbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;

/** Every acquire from one pool, and every release to it, passes through here. */
final class Lender {

    private static final StepRules RULES = StepRules.of(Phase.POOL);

    private final String name;
    private final Pool pool;
    private final BudgetRuntime runtime;

    Lender(String name, Pool pool, BudgetRuntime runtime) {
        this.name = name;
        this.pool = pool;
        this.runtime = runtime;
        runtime.events().poolAdded(name, pool);
    }

    Loan acquire() throws SQLException {
        Budget budget = runtime.currentBudget();
        long start = runtime.clock().nanoTime();
        try {
            Connection connection = borrow(budget.begin(RULES));
            long acquired = waited(start, PoolOutcome.ACQUIRED);
            return new Loan(connection, (sound, sqlNanos) -> release(connection, sound, budget, acquired, sqlNanos));
        } catch (DeadlineExceededException e) {
            waited(start, e.isRefusal() ? PoolOutcome.REFUSED : PoolOutcome.TIMED_OUT);
            throw new SQLTransientConnectionException(name + " - " + e.getMessage(), e);
        } catch (SQLTransientConnectionException e) {
            waited(start, PoolOutcome.TIMED_OUT);
            throw e;
        }
    }

    private Connection borrow(Step step) throws SQLException {
        try {
            Connection connection = pool.borrow(step);
            if (connection == null) {
                throw step.expired(null);
            }
            return connection;
        } finally {
            step.end();
        }
    }

    private void release(Connection connection, boolean sound, Budget budget, long acquired, long sqlNanos)
            throws SQLException {
        try {
            pool.giveBack(connection, sound);
        } finally {
            runtime.events().poolReleased(name, budget, runtime.clock().nanoTime() - acquired, sqlNanos);
        }
    }

    private long waited(long start, PoolOutcome outcome) {
        long now = runtime.clock().nanoTime();
        runtime.events().poolWaited(name, now - start, outcome);
        return now;
    }
}
