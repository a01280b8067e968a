package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.CallStacks;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.budget.Writes.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What is known of the transaction on one connection: whether it has written, and whether it may still commit. */
final class Transaction {

    /** Where a connection is between leaving auto-commit and returning to it. */
    private enum Stage {
        OUTSIDE,
        FIRST_TRANSACTION,
        AFTERWARDS
    }

    private static final String DOOMED = "The transaction rolls back, because one of its statements was cut. ";

    private final Connection connection;

    private Stage stage = Stage.OUTSIDE;

    /** Opened by a BEGIN statement, on a connection that is in auto-commit mode as far as the driver knows. */
    private boolean explicit;

    /** Whose write is pending. */
    private @Nullable Writes writer;

    /** The latest job that was opened inside the transaction and wrote in it. */
    private @Nullable Writes laterWriter;

    /** The writer's request, unless the transaction is a part of its clean-up. */
    private @Nullable RequestState runningAtFirstWrite;

    private @Nullable Runnable endOfDoom;
    private boolean committing;

    private @Nullable DeadlineExceededException doom;

    /** Whether a statement ran in it before it was doomed. */
    private boolean hasRun;

    /** The request whose read doomed it, while nothing but that read has been lost. */
    private @Nullable RequestState lostOnlyReadOf;

    Transaction(Connection connection) {
        this.connection = connection;
    }

    boolean isOpen() throws SQLException {
        return explicit || !connection.getAutoCommit();
    }

    void beganExplicitly() {
        explicit = true;
    }

    void autoCommitSet(boolean on) {
        stage = on ? Stage.OUTSIDE : Stage.FIRST_TRANSACTION;
    }

    /**
     * Whether this is the SQL of callbacks that run after one of Spring's transactions. Spring commits it by returning
     * to auto-commit, and tells nobody if that fails.
     */
    boolean isInCallback() {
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

    boolean hasWritten() {
        return writer != null;
    }

    void write(RequestState request) {
        Writes writes = request.writes();
        if (writer == null) {
            runningAtFirstWrite = request.isStopped() ? null : request;
            writes.transactionStarted();
            writer = writes;
        } else if (writer != writes && laterWriter != writes) {
            if (laterWriter != null) {
                laterWriter.transactionEnded(Outcome.UNKNOWN);
            }
            writes.transactionStarted();
            laterWriter = writes;
        }
    }

    /** A statement was cut or refused, so what remains of the transaction is not what the application meant. */
    void doom(DeadlineExceededException expiry, Writes writes) {
        if (endOfDoom == null) {
            endOfDoom = writes.transactionDoomed();
        }
        doom = expiry;
        lostOnlyReadOf = null;
    }

    void statementEnded() {
        hasRun |= doom == null && stage != Stage.OUTSIDE;
    }

    /**
     * Notes that the deadline doomed it by ending a read of {@code request}.
     *
     * @param survivesCancel whether the server keeps a transaction, with its locks, in which a statement was cancelled
     */
    void lostRead(RequestState request, boolean survivesCancel) {
        if (writer == null && stage != Stage.OUTSIDE && (survivesCancel || !hasRun)) {
            lostOnlyReadOf = request;
        }
    }

    /**
     * A handler that swallowed a read's expiry and has since written elsewhere, such as through a vendor's SDK, must
     * finish. A transaction that lost nothing else then goes on without that read.
     */
    void resumeIfRequestWrote() throws SQLException {
        RequestState request = lostOnlyReadOf;
        lostOnlyReadOf = null;
        if (request != null && request.mayHaveWritten() && !CallStacks.isEndingFailedTransaction()) {
            if (!hasRun) {
                // PostgreSQL refuses all else after a cancel, and there is nothing to lose.
                connection.rollback();
            }
            liftDoom();
        }
    }

    private void liftDoom() {
        if (endOfDoom != null) {
            endOfDoom.run();
        }
        endOfDoom = null;
        doom = null;
        lostOnlyReadOf = null;
    }

    /** Spring commits what a method has written if it throws a checked exception, which an expiry can turn into. */
    void doomIfBrokenOff() {
        RequestState request = runningAtFirstWrite;
        if (doom == null
                && request != null
                && request.isStopped()
                && !request.hasWritten()
                && CallStacks.isEndingFailedTransaction()) {
            DeadlineExceededException expiry = request.lastExpiry();
            doom = expiry != null ? expiry : Expiries.expired(Phase.HTTP, Duration.ZERO, "", null);
        }
    }

    /** From now until its end, the transaction's write cannot be taken back. */
    void commitStarted() {
        committing = true;
        if (writer != null) {
            writer.started();
        }
    }

    boolean isDoomed() {
        return doom != null;
    }

    void failIfDoomed() throws SQLException {
        resumeIfRequestWrote();
        if (doom != null) {
            throw SqlStates.aftermath(DOOMED, doom);
        }
    }

    /** Rolls a doomed transaction back, and returns what its commit must throw. Null if it is not doomed. */
    @Nullable
    SQLException rollBackIfDoomed(PhysicalConnection link) {
        DeadlineExceededException expiry = doom;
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
        end(Outcome.DISCARDED);
        return failure;
    }

    void end(Outcome outcome) {
        if (writer != null) {
            writer.transactionEnded(outcome);
            if (committing) {
                writer.ended(outcome);
            }
        }
        if (laterWriter != null) {
            laterWriter.transactionEnded(outcome);
        }
        liftDoom();
        hasRun = false;
        runningAtFirstWrite = null;
        laterWriter = null;
        committing = false;
        writer = null;
        explicit = false;
    }

    /** As {@link #end}, for a commit or a rollback that the borrower asked for. */
    void complete(Outcome outcome) {
        end(outcome);
        if (stage == Stage.FIRST_TRANSACTION) {
            stage = Stage.AFTERWARDS;
        }
    }

    private void rollBack() throws SQLException {
        if (!explicit) {
            connection.rollback();
            return;
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute("rollback");
        }
    }
}
