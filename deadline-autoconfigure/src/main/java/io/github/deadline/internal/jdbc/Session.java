package io.github.deadline.internal.jdbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.budget.Writes.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The write rules for one borrowed connection. The budget is read at each call, since a connection can outlast it. */
final class Session {

    private static final StepRules CUT = StepRules.of(Phase.SQL);
    private static final StepRules UNCUT = CUT.withCut(StepRules.Cut.NEVER);

    private final Connection connection;
    private final BudgetRuntime runtime;
    private final Canceller canceller;
    private final Link link;
    private final Transaction transaction;
    private long sqlNanos;
    private @Nullable DeadlineExceededException lastExpiry;

    Session(Connection connection, BudgetRuntime runtime, Canceller canceller) {
        this.connection = connection;
        this.runtime = runtime;
        this.canceller = canceller;
        this.link = new Link(connection);
        this.transaction = new Transaction(connection);
    }

    Link link() {
        return link;
    }

    /** The time spent in the driver so far. */
    long sqlNanos() {
        return sqlNanos;
    }

    /** Whatever fails on a link that an expiry severed fails because of it, also if the application swallowed that. */
    SQLException explain(SQLException failure) {
        if (lastExpiry == null || !link.isSevered() || Expiries.findLocal(failure) != null) {
            return failure;
        }
        SQLException explained =
                SqlStates.timeout("The connection was closed to end an earlier statement. ", lastExpiry);
        explained.addSuppressed(failure);
        return explained;
    }

    boolean isBounded() {
        return runtime.currentBudget().isEnforced();
    }

    SqlKind classify(@Nullable Object sql, boolean prepared) {
        if (!(sql instanceof String text)) {
            return SqlKind.UNCLEAR;
        }
        boolean mysql = link.driver().speaksMysql();
        return prepared ? SqlClassifier.classifyPrepared(text, mysql) : SqlClassifier.classify(text, mysql);
    }

    @Nullable
    Object execute(SqlKind kind, Statement statement, SqlCall call) throws SQLException {
        return switch (kind) {
            case READ, FUNCTION, DML, UNCLEAR, DDL -> work(kind, statement, call);
            case SESSION -> watch(call);
            case BEGIN -> begin(statement, call);
            case COMMIT -> commit(call);
            case ROLLBACK -> rollback(call);
        };
    }

    /** Reads further rows of a query that has been executed. */
    @Nullable
    Object fetch(Statement statement, SqlCall call) throws SQLException {
        Budget budget = runtime.currentBudget();
        Driver driver = link.driver();
        boolean pushed = driver.pushesRows(statement.getFetchSize());
        Cancellation cancellation = new Cancellation(canceller, link, statement);
        Runnable stop = pushed && !driver.cancelsFetches() ? cancellation::giveUp : cancellation::start;
        boolean inTransaction = transaction.isOpen();
        try {
            return run(beginStep(budget, mustFinish(budget)), cancellation, stop, false, call);
        } catch (DeadlineExceededException e) {
            throw expired(e, inTransaction, pushed);
        }
    }

    /** For a call that is never refused or cancelled, but must not hang on a silent network. */
    @Nullable
    Object watch(SqlCall call) throws SQLException {
        Budget budget = runtime.currentBudget();
        Cancellation cancellation = new Cancellation(canceller, link, null);
        try {
            return run(
                    budget.beginAnyway(mustFinish(budget) ? UNCUT : CUT),
                    cancellation,
                    cancellation::start,
                    false,
                    call);
        } catch (DeadlineExceededException e) {
            // The link is severed, so whatever was open is lost.
            throw expired(e, true, false);
        }
    }

    @Nullable
    Object commit(SqlCall call) throws SQLException {
        SQLException doomed = transaction.rollBackIfDoomed(link);
        if (doomed != null) {
            throw doomed;
        }
        Outcome outcome = Outcome.UNKNOWN;
        try {
            Object result = runUncut(call);
            outcome = Outcome.APPLIED;
            return result;
        } catch (SQLException e) {
            outcome = SqlStates.outcomeOf(e);
            throw e;
        } finally {
            transaction.complete(outcome);
        }
    }

    @Nullable
    Object setAutoCommit(boolean on, SqlCall call) throws SQLException {
        transaction.autoCommitSet(on);
        return on ? resumeAutoCommit(call) : watch(call);
    }

    /** A return to auto-commit commits what is open. */
    private @Nullable Object resumeAutoCommit(SqlCall call) throws SQLException {
        SQLException doomed = transaction.rollBackIfDoomed(link);
        if (doomed != null) {
            link.tidy(call);
            throw doomed;
        }
        return transaction.hasWritten() && !connection.getAutoCommit() ? commit(call) : link.tidy(() -> runUncut(call));
    }

    @Nullable
    Object rollback(SqlCall call) throws SQLException {
        Object result = link.tidy(() -> runUncut(call));
        transaction.complete(Outcome.DISCARDED);
        return result;
    }

    /** Some pools and drivers commit what is left open, so a doomed transaction is not left to them. */
    void close() {
        transaction.rollBackIfDoomed(link);
        transaction.end(Outcome.UNKNOWN);
    }

    private @Nullable Object begin(Statement statement, SqlCall call) throws SQLException {
        if (transaction.isOpen()) {
            // MySQL commits the open one, as it does before DDL.
            return work(SqlKind.DDL, statement, call);
        }
        Object result = watch(call);
        transaction.beganExplicitly();
        return result;
    }

    private @Nullable Object work(SqlKind kind, Statement statement, SqlCall call) throws SQLException {
        transaction.failIfDoomed();
        Budget budget = runtime.currentBudget();
        Writes writes = budget.request().writes();
        boolean writing = !kind.isQuery()
                || (kind == SqlKind.FUNCTION && !budget.request().isSafe());
        boolean inTransaction = transaction.isOpen();
        try {
            if (writing && (!inTransaction || commitsImplicitly(kind))) {
                return autoCommit(kind, statement, budget, call);
            }
            boolean mustFinish = mustFinish(budget);
            if (writing) {
                transaction.write(writes);
            }
            return runCancellable(beginStep(budget, mustFinish), kind, statement, call);
        } catch (DeadlineExceededException e) {
            throw expired(e, inTransaction, false);
        }
    }

    /** A cut in a callback would undo its writes unheard, so after any write it is left to finish, as a commit is. */
    private boolean mustFinish(Budget budget) {
        return transaction.isInCallback()
                && (transaction.hasWritten() || budget.request().writes().hasLastingEffect());
    }

    private static Step beginStep(Budget budget, boolean mustFinish) {
        return mustFinish ? budget.beginAnyway(UNCUT) : budget.begin(CUT);
    }

    private boolean commitsImplicitly(SqlKind kind) throws SQLException {
        return kind == SqlKind.DDL && connection.getMetaData().dataDefinitionCausesTransactionCommit();
    }

    private @Nullable Object autoCommit(SqlKind kind, Statement statement, Budget budget, SqlCall call)
            throws SQLException {
        Writes writes = budget.request().writes();
        Outcome outcome = Outcome.DISCARDED;
        writes.started();
        try {
            Step step = budget.begin(kind.isQuery() ? CUT : UNCUT);
            outcome = Outcome.UNKNOWN;
            Object result = kind.isQuery() ? runCancellable(step, kind, statement, call) : runUncut(step, call);
            outcome = Outcome.APPLIED;
            return result;
        } catch (SQLException e) {
            if (kind == SqlKind.DML || kind == SqlKind.FUNCTION) {
                outcome = SqlStates.outcomeOf(e);
            }
            throw e;
        } finally {
            if (kind == SqlKind.DDL && outcome != Outcome.DISCARDED) {
                // What was open is committed before the statement runs, even if that then fails.
                transaction.end(Outcome.APPLIED);
            }
            writes.ended(outcome);
        }
    }

    /**
     * A plain read that beats its cancel still fails, because MySQL can end one early with a made-up value. Anything
     * else has then done its work, and keeps its result.
     */
    private @Nullable Object runCancellable(Step step, SqlKind kind, Statement statement, SqlCall call)
            throws SQLException {
        Cancellation cancellation = new Cancellation(canceller, link, statement);
        boolean keepsResult = kind != SqlKind.READ;
        try {
            return run(step, cancellation, cancellation::start, keepsResult, call);
        } catch (DeadlineExceededException e) {
            if (e.getCause() == null && !link.isSevered() && link.driver().pushesRows(statement.getFetchSize())) {
                link.sever();
            }
            throw e;
        }
    }

    private @Nullable Object run(Step step, Cancellation cancellation, Runnable stop, boolean keepsResult, SqlCall call)
            throws SQLException {
        if (!step.isBounded()) {
            return runUncut(step, call);
        }
        Object result = null;
        SQLException failure = null;
        boolean stopped;
        step.onExpiry(stop);
        try {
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

    private @Nullable Object runUncut(SqlCall call) throws SQLException {
        return runUncut(runtime.currentBudget().beginAnyway(UNCUT), call);
    }

    private @Nullable Object runUncut(Step step, SqlCall call) throws SQLException {
        try {
            return call.run();
        } finally {
            end(step);
        }
    }

    private boolean end(Step step) {
        boolean cut = step.end();
        sqlNanos += step.spentNanos();
        return cut;
    }

    private SQLException expired(DeadlineExceededException expiry, boolean inTransaction, boolean rowsFollow) {
        lastExpiry = expiry;
        if (inTransaction) {
            transaction.doom(expiry);
        }
        if (rowsFollow) {
            // Closing the result set would read them all.
            link.sever();
        }
        return SqlStates.timeout("", expiry);
    }
}
