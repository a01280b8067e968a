package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.policy.sql.TransactionState.DOOMED;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Writes.Outcome;
import io.github.deadline.internal.policy.sql.SqlSession;
import io.github.deadline.internal.policy.sql.TransactionState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Follows a JDBC connection's transaction, and rolls it back once it is doomed. */
final class Transaction implements SqlSession.Transaction<SQLException> {

    /** Where a connection is between leaving auto-commit and returning to it. */
    private enum Stage {
        OUTSIDE,
        FIRST_TRANSACTION,
        AFTERWARDS
    }

    private final Connection connection;
    private final TransactionState state = new TransactionState();

    private Stage stage = Stage.OUTSIDE;

    Transaction(Connection connection) {
        this.connection = connection;
    }

    boolean isOpen() throws SQLException {
        return state.isExplicit() || !connection.getAutoCommit();
    }

    @Override
    public TransactionState state() {
        return state;
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return connection.isReadOnly();
    }

    void autoCommitSet(boolean on) {
        stage = on ? Stage.OUTSIDE : Stage.FIRST_TRANSACTION;
    }

    /**
     * Whether this is the SQL of callbacks that run after one of Spring's transactions. Spring commits it by returning
     * to auto-commit, and tells nobody if that fails.
     */
    @Override
    public boolean isInCallback() {
        if (stage == Stage.OUTSIDE || !DataSources.SPRING_JDBC) {
            return false;
        }
        // A lazy source may borrow only after the commit. Spring ends synchronization before it calls listeners.
        if (stage != Stage.AFTERWARDS && TransactionSynchronizationManager.isSynchronizationActive()) {
            return false;
        }
        // A listener's own transaction clears the flag as it ends, but the finished one's connection stays bound.
        return TransactionSynchronizationManager.isActualTransactionActive()
                || TransactionSynchronizationManager.getResourceMap().values().stream()
                        .anyMatch(ConnectionHolder.class::isInstance);
    }

    void statementEnded() {
        if (stage != Stage.OUTSIDE) {
            state.statementEnded();
        }
    }

    /** What ran in a transaction is known only if the borrower opened it by leaving auto-commit. */
    void lostRead(Budget budget, boolean survivesCancel) {
        if (stage != Stage.OUTSIDE) {
            state.lostRead(budget, survivesCancel);
        }
    }

    void resumeIfRequestWrote() throws SQLException {
        if (state.takeChanceToResume()) {
            if (!state.hasRun()) {
                // PostgreSQL refuses all else after a cancel, and there is nothing to lose.
                connection.rollback();
            }
            state.liftDoom();
        }
    }

    void failIfDoomed() throws SQLException {
        resumeIfRequestWrote();
        DeadlineExceededException doom = state.doomedBy();
        if (doom != null) {
            throw SqlStates.aftermath(DOOMED, doom);
        }
    }

    /** Rolls a doomed transaction back, and returns what its commit must throw. Null if it is not doomed. */
    @Nullable
    SQLException rollBackIfDoomed(PhysicalConnection link) {
        DeadlineExceededException expiry = state.doomedBy();
        if (expiry == null) {
            return null;
        }
        SQLException failure = SqlStates.timeout(DOOMED, expiry);
        try {
            rollBack();
        } catch (SQLException e) {
            failure.addSuppressed(e);
            // Or a return to auto-commit could still commit it.
            link.sever();
        }
        state.end(Outcome.DISCARDED);
        return failure;
    }

    /** The borrower has left it open. A pool does not roll back what it drops, and Oracle commits that. */
    void leave(PhysicalConnection link) {
        if (state.hasWritten() && !link.isSound() && !link.isSevered()) {
            try {
                rollBack();
                state.end(Outcome.DISCARDED);
            } catch (SQLException e) {
                link.sever();
            }
        }
        state.end(Outcome.UNKNOWN);
    }

    /** Ends it with a commit or a rollback that the borrower asked for. */
    void complete(Outcome outcome) {
        state.end(outcome);
        if (stage == Stage.FIRST_TRANSACTION) {
            stage = Stage.AFTERWARDS;
        }
    }

    private void rollBack() throws SQLException {
        if (!state.isExplicit()) {
            connection.rollback();
            return;
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute("rollback");
        }
    }
}
