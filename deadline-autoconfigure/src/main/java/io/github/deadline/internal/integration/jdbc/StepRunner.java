package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.shape.SqlShape;
import io.github.deadline.internal.policy.sql.SqlSession;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one connection's calls to the driver as steps, and adds up their time. */
final class StepRunner {

    private final BudgetRuntime runtime;
    private final PhysicalConnection link;

    private long sqlNanos;
    private @Nullable Supplier<String> subject;

    StepRunner(BudgetRuntime runtime, PhysicalConnection link) {
        this.runtime = runtime;
        this.link = link;
    }

    long sqlNanos() {
        return sqlNanos;
    }

    void running(@Nullable String sql) {
        subject = sql == null
                ? null
                : () -> SqlShape.of(sql, link.driver() == Driver.POSTGRESQL || link.driver() == Driver.H2);
    }

    /** Runs {@code stop} when the step is due, and then throws its expiry unless the call {@code keepsResult}. */
    @Nullable
    Object run(Step step, Cancellation cancellation, Runnable stop, boolean keepsResult, SqlCall call)
            throws SQLException {
        if (!step.isBounded()) {
            return runUncut(step, call);
        }
        Object result = null;
        SQLException failure = null;
        boolean stopped;
        step.onExpiry(stop);
        try {
            link.awaitLateCancel();
            result = call.run();
        } catch (SQLException e) {
            failure = e;
        } finally {
            stopped = end(step) && cancellation.settle();
        }
        if (stopped && !link.isSevered() && link.driver().keepsCancel(failure)) {
            link.retire();
        }
        if (stopped && (failure != null || !keepsResult || link.isSevered())) {
            throw step.expired(failure);
        }
        if (failure != null) {
            throw failure;
        }
        return result;
    }

    @Nullable
    Object runUncut(SqlCall call) throws SQLException {
        return runUncut(SqlSession.beginUncut(runtime.currentBudget()), call);
    }

    @Nullable
    Object runUncut(Step step, SqlCall call) throws SQLException {
        try {
            link.awaitLateCancel();
            return call.run();
        } finally {
            end(step);
        }
    }

    /** Asks the server to take the write back when the step is due. What the server then answers stands. */
    @Nullable
    Object runRevocable(Step step, WriteCancellation cancellation, SqlCall call) throws SQLException {
        step.onExpiry(cancellation::start);
        try {
            link.awaitLateCancel();
            return call.run();
        } finally {
            if (end(step)) {
                cancellation.settle();
            }
        }
    }

    private boolean end(Step step) {
        step.about(subject);
        boolean cut = step.end();
        sqlNanos += step.spentNanos();
        return cut;
    }
}
