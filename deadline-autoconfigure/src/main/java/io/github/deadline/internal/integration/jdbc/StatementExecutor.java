package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.Writes.Outcome;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.policy.sql.Revocation;
import io.github.deadline.internal.policy.sql.Sql;
import io.github.deadline.internal.policy.sql.SqlClassifier;
import io.github.deadline.internal.policy.sql.SqlKind;
import io.github.deadline.internal.policy.sql.SqlSession;
import io.github.deadline.internal.policy.sql.StatementRules;
import io.github.deadline.internal.policy.sql.StatementRun;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Runs one borrowed connection's SQL. The budget is read at each call, since a connection can outlast it. */
final class StatementExecutor {

    private final Connection connection;
    private final BudgetRuntime runtime;
    private final Canceller canceller;
    private final PhysicalConnection link;
    private final StepRunner steps;
    private final Transaction transaction;
    private final Catalogue catalogue;
    private final SqlSession<SQLException> session;
    private boolean used;
    private volatile boolean closed;

    StatementExecutor(Connection connection, BudgetRuntime runtime, Canceller canceller, Catalogue catalogue) {
        this.connection = connection;
        this.runtime = runtime;
        this.canceller = canceller;
        this.link = new PhysicalConnection(connection, canceller::stopStray);
        this.steps = new StepRunner(runtime, link);
        this.transaction = new Transaction(connection);
        this.catalogue = catalogue;
        this.session = new SqlSession<>(catalogue, transaction);
    }

    PhysicalConnection link() {
        return link;
    }

    /** The time spent in the driver so far. */
    long sqlNanos() {
        return steps.sqlNanos();
    }

    /** What fails on a link or in a transaction that an expiry ended fails because of that, even if it was caught. */
    SQLException explain(SQLException failure) {
        DeadlineExceededException earlier = isSpoilt() ? session.expiryBefore(failure) : null;
        if (earlier == null) {
            return failure;
        }
        SQLException explained = SqlStates.aftermath(SqlSession.SPOILT, earlier);
        explained.addSuppressed(failure);
        return explained;
    }

    /** Whether the link or its transaction is lost. */
    boolean isSpoilt() {
        return link.isSevered() || transaction.state().doomedBy() != null;
    }

    boolean isBounded() {
        return runtime.currentBudget().isEnforced();
    }

    Sql classify(@Nullable Object sql, boolean prepared) {
        if (!(sql instanceof String text)) {
            return Sql.UNCLEAR;
        }
        boolean mysql = link.driver().speaksMysql();
        return prepared ? SqlClassifier.classifyPrepared(text, mysql) : SqlClassifier.classify(text, mysql);
    }

    /** Gives reports the text of the statement that is about to run, or null once it has. */
    void running(@Nullable String sql) {
        steps.running(sql);
    }

    /** What {@code sql} will do if it is run now. */
    SqlKind kindOf(Sql sql) throws SQLException {
        Budget budget = runtime.currentBudget();
        return session.kindOf(sql, budget, new CatalogueQueries(this, connection, sql, budget));
    }

    /** The borrower changes a setting that not every pool puts back. */
    void changed() {
        session.changed(runtime.currentBudget());
        // A driver may do it with SQL of its own, which a rollback would undo.
        transaction.statementEnded();
    }

    /** The borrower gets at the driver's own objects, through which anything can be written. */
    void bypassed() {
        link.awaitLateCancel();
        changed();
        SqlSession.bypassed(runtime.currentBudget());
    }

    /** For a batch, or other work that has no one text. */
    @Nullable
    Object execute(SqlKind kind, Statement statement, SqlCall call) throws SQLException {
        return execute(kind, Sql.UNCLEAR, statement, call);
    }

    @Nullable
    Object execute(SqlKind kind, Sql sql, Statement statement, SqlCall call) throws SQLException {
        prepareLink();
        try {
            return switch (kind) {
                case READ, SCRATCH, DML, BATCH, ROUTINE, NO_ROLLBACK, UNCLEAR, DDL -> work(kind, sql, statement, call);
                case SESSION -> watch(call);
                case BEGIN -> begin(statement, call);
                case COMMIT -> commit(call);
                case ROLLBACK -> rollback(call);
            };
        } finally {
            if (kind == SqlKind.DDL) {
                catalogue.forget();
            }
            transaction.statementEnded();
        }
    }

    private void prepareLink() throws SQLException {
        SqlCall introduction = link.aim();
        if (introduction != null) {
            watch(introduction);
        }
        // Later it would come between two of the borrower's statements, of which the second may ask about the first.
        SqlCall errand = used ? null : link.errand(canceller.strays());
        used = true;
        if (errand != null) {
            watch(errand);
        }
    }

    /** Reads further rows of a query that has been executed. */
    @Nullable
    Object fetch(Statement statement, SqlCall call) throws SQLException {
        return fetch(statement, link.driver().pushesRows(statement.getFetchSize()), call);
    }

    /** Reads what a value in a query's rows only refers to. The value can outlast the loan of its connection. */
    @Nullable
    Object follow(Statement statement, SqlCall call) throws SQLException {
        return closed ? call.run() : fetch(statement, false, call);
    }

    private @Nullable Object fetch(Statement statement, boolean pushed, SqlCall call) throws SQLException {
        Budget budget = runtime.currentBudget();
        Cancellation cancellation = new Cancellation(canceller, link, statement);
        Runnable stop = pushed && !link.driver().cancelsFetches() ? cancellation::giveUp : cancellation::start;
        boolean inTransaction = transaction.isOpen();
        try {
            return steps.run(session.beginRead(budget, inTransaction), cancellation, stop, false, call);
        } catch (DeadlineExceededException e) {
            throw expired(e, inTransaction, pushed);
        }
    }

    /** Closing rows that the server pushes reads all that remain, which must not outlast the budget. */
    @Nullable
    Object closeRows(boolean streamed, SqlCall close) throws SQLException {
        boolean reads = streamed && link.driver().speaksMysql() && !link.isSevered();
        return link.tidy(reads ? () -> watch(close) : close);
    }

    /** For a call that is never refused or cancelled, but must not hang on a silent network. */
    @Nullable
    Object watch(SqlCall call) throws SQLException {
        Budget budget = runtime.currentBudget();
        Cancellation cancellation = new Cancellation(canceller, link, null);
        try {
            return steps.run(session.beginCall(budget), cancellation, cancellation::start, false, call);
        } catch (DeadlineExceededException e) {
            // The link is severed, so whatever was open is lost.
            throw expired(e, true, false);
        }
    }

    @Nullable
    Object commit(SqlCall call) throws SQLException {
        transaction.resumeIfRequestWrote();
        transaction.state().doomIfBrokenOff();
        SQLException doomed = transaction.rollBackIfDoomed(link);
        if (doomed != null) {
            throw doomed;
        }
        Outcome outcome = Outcome.UNKNOWN;
        transaction.state().commitStarted();
        try {
            Object result = steps.runUncut(call);
            outcome = Outcome.APPLIED;
            return result;
        } catch (SQLException e) {
            outcome = StatementRules.outcomeOf(e.getSQLState());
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
        return transaction.state().hasWritten() && !connection.getAutoCommit()
                ? commit(call)
                : link.tidy(() -> steps.runUncut(call));
    }

    @Nullable
    Object rollback(SqlCall call) throws SQLException {
        transaction.state().rollbackStarted();
        Object result = link.tidy(() -> steps.runUncut(call));
        transaction.complete(Outcome.DISCARDED);
        return result;
    }

    /** Some pools and drivers commit what is left open, so a doomed transaction is not left to them. */
    void close() {
        closed = true;
        transaction.rollBackIfDoomed(link);
        if (session.mayBeLeftChanged()) {
            link.retire();
        }
        transaction.leave(link);
    }

    private @Nullable Object begin(Statement statement, SqlCall call) throws SQLException {
        if (transaction.isOpen()) {
            // MySQL commits the open one, as it does before DDL.
            return work(SqlKind.DDL, Sql.UNCLEAR, statement, call);
        }
        Object result = watch(call);
        transaction.state().beganExplicitly();
        return result;
    }

    private @Nullable Object work(SqlKind kind, Sql sql, Statement statement, SqlCall call) throws SQLException {
        transaction.failIfDoomed();
        Budget budget = runtime.currentBudget();
        boolean inTransaction = transaction.isOpen();
        boolean revocable = !inTransaction && isRevocable(kind, sql, statement, budget);
        try {
            StatementRules rules = new StatementRules(kind, !inTransaction || commitsImplicitly(kind), revocable);
            link.carries(rules);
            try (StatementRun run = session.begin(rules, budget, inTransaction)) {
                return send(run, rules, statement, call);
            }
        } catch (DeadlineExceededException e) {
            SQLException failure = expired(e, inTransaction, false);
            if (inTransaction && kind == SqlKind.READ && !link.isSevered()) {
                transaction.lostRead(budget, link.driver().speaksMysql());
            }
            throw failure;
        }
    }

    private boolean isRevocable(SqlKind kind, Sql sql, Statement statement, Budget budget) throws SQLException {
        return kind == SqlKind.DML
                && link.driver().reportsCancelledWrites(connection, statement)
                && Revocation.isAllowed(
                        kind, sql, budget, catalogue, new CatalogueQueries(this, connection, sql, budget));
    }

    private boolean commitsImplicitly(SqlKind kind) throws SQLException {
        return kind == SqlKind.DDL && connection.getMetaData().dataDefinitionCausesTransactionCommit();
    }

    private @Nullable Object send(StatementRun run, StatementRules rules, Statement statement, SqlCall call)
            throws SQLException {
        WriteCancellation revocation = rules.revocable() ? new WriteCancellation(canceller, link, statement) : null;
        try {
            Object result;
            if (revocation != null) {
                result = steps.runRevocable(run.step(), revocation, call);
            } else if (rules.isCancellable()) {
                result = runCancellable(run.step(), rules, statement, call);
            } else {
                result = steps.runUncut(run.step(), call);
            }
            run.succeeded();
            return result;
        } catch (SQLException e) {
            if (revocation != null && revocation.isConfirmedBy(e)) {
                run.undone();
                throw run.step().expired(e);
            }
            run.failed(e.getSQLState());
            throw e;
        }
    }

    /**
     * MySQL can end a killed statement early and report success. So one that beats its cancel still fails if it is a
     * plain read, or if MySQL can roll it back. Anything else has then done its work, and keeps its result.
     */
    private @Nullable Object runCancellable(Step step, StatementRules rules, Statement statement, SqlCall call)
            throws SQLException {
        Cancellation cancellation = new Cancellation(canceller, link, statement);
        boolean keepsResult = !rules.onlyReads() && !(link.driver().speaksMysql() && transaction.isOpen());
        try {
            return steps.run(step, cancellation, cancellation::start, keepsResult, call);
        } catch (DeadlineExceededException e) {
            if (e.getCause() == null && !link.isSevered() && link.driver().pushesRows(statement.getFetchSize())) {
                link.sever();
            }
            throw e;
        }
    }

    private SQLException expired(DeadlineExceededException expiry, boolean inTransaction, boolean rowsFollow) {
        session.expired(expiry, runtime.currentBudget(), inTransaction);
        if (rowsFollow) {
            // Closing the result set would read them all.
            link.sever();
        }
        return SqlStates.timeout("", expiry);
    }
}
