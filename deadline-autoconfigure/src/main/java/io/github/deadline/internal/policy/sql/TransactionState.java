package io.github.deadline.internal.policy.sql;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.CallStacks;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.budget.Writes.Outcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What is known of the transaction on one connection: whether it has written, and whether it may still commit. */
public final class TransactionState {

    /** Why a doomed transaction's statements and its commit fail. */
    public static final String DOOMED = "The transaction rolls back, because one of its statements was cut. ";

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

    /** Whether it was opened by a BEGIN, of which the driver may know nothing. */
    private boolean explicit;

    public boolean isExplicit() {
        return explicit;
    }

    public void beganExplicitly() {
        explicit = true;
    }

    public boolean hasWritten() {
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
    public void doom(DeadlineExceededException expiry, Writes writes) {
        if (endOfDoom == null) {
            endOfDoom = writes.transactionDoomed();
        }
        doom = expiry;
        lostOnlyReadOf = null;
    }

    /** Notes that a statement has ended in it. */
    public void statementEnded() {
        hasRun |= doom == null;
    }

    /** Whether a statement ran in it before it was doomed, which a rollback would lose. */
    public boolean hasRun() {
        return hasRun;
    }

    /**
     * Notes that it was doomed by the end of a read under {@code budget}.
     *
     * @param survivesCancel whether the server keeps a transaction, with its locks, in which a statement was cancelled
     */
    public void lostRead(Budget budget, boolean survivesCancel) {
        RequestState request = budget.request();
        if (request.isStopped() && writer == null && (survivesCancel || !hasRun)) {
            lostOnlyReadOf = request;
        }
    }

    /**
     * A handler that swallowed a read's expiry and has since written elsewhere, such as through a vendor's SDK, must
     * finish. A transaction that lost nothing else then goes on without that read. It gets one chance to.
     */
    public boolean takeChanceToResume() {
        RequestState request = lostOnlyReadOf;
        lostOnlyReadOf = null;
        return request != null && request.mayHaveWritten() && !CallStacks.isEndingFailedTransaction();
    }

    /** Its owner has given it up, so however long the rollback takes, it holds back no clean-up of other threads. */
    public void rollbackStarted() {
        stopCountingDoom();
    }

    private void stopCountingDoom() {
        if (endOfDoom != null) {
            endOfDoom.run();
        }
        endOfDoom = null;
    }

    public void liftDoom() {
        stopCountingDoom();
        doom = null;
        lostOnlyReadOf = null;
    }

    /** Spring commits what a method has written if it throws a checked exception, which an expiry can turn into. */
    public void doomIfBrokenOff() {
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
    public void commitStarted() {
        committing = true;
        if (writer != null) {
            writer.started();
        }
    }

    /** The expiry that binds it to roll back, if any. */
    public @Nullable DeadlineExceededException doomedBy() {
        return doom;
    }

    public void end(Outcome outcome) {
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
}
