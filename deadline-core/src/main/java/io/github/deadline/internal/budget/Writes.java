package io.github.deadline.internal.budget;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** What a request has changed, or may have, in ways that the starter can see. */
public final class Writes {

    /** How a write ended. */
    public enum Outcome {
        /** It took effect. */
        APPLIED,
        /** It was rolled back, rejected or never sent. */
        DISCARDED,
        /** It may have taken effect. */
        UNKNOWN
    }

    private static final AtomicIntegerFieldUpdater<Writes> TRANSACTIONS =
            AtomicIntegerFieldUpdater.newUpdater(Writes.class, "transactions");
    private static final AtomicIntegerFieldUpdater<Writes> DOOMED =
            AtomicIntegerFieldUpdater.newUpdater(Writes.class, "doomed");
    private static final AtomicIntegerFieldUpdater<Writes> IN_FLIGHT =
            AtomicIntegerFieldUpdater.newUpdater(Writes.class, "inFlight");

    private volatile int transactions;
    private volatile int doomed;
    private volatile int inFlight;

    /** Set for work that runs apart from the request that started it, or that may have. */
    private final @Nullable Runnable onWrite;

    private volatile @Nullable FinishReason lasting;

    Writes(@Nullable Runnable onWrite) {
        this.onWrite = onWrite;
    }

    /** Opens a write that cannot be taken back: an unsafe call, an auto-commit statement or a commit. */
    public void started() {
        IN_FLIGHT.incrementAndGet(this);
        announce();
    }

    /** Closes a write, once for each {@link #started()}. */
    public void ended(Outcome outcome) {
        record(outcome);
        IN_FLIGHT.decrementAndGet(this);
    }

    /** Opens a transaction, at its first write. */
    public void transactionStarted() {
        TRANSACTIONS.incrementAndGet(this);
        announce();
    }

    /** Closes a transaction, once for each {@link #transactionStarted()}. */
    public void transactionEnded(Outcome outcome) {
        record(outcome);
        TRANSACTIONS.decrementAndGet(this);
    }

    /** Counts a transaction that is bound to roll back, until the result is run. */
    public Runnable transactionDoomed() {
        DOOMED.incrementAndGet(this);
        return () -> DOOMED.decrementAndGet(this);
    }

    /** Records a lasting effect that the starter did not see happen. */
    public void declare() {
        declare(FinishReason.WROTE);
    }

    /** Records that something may have been written for good. */
    public void declare(FinishReason reason) {
        keep(reason);
        announce();
    }

    /** Whether something has been written for good, or may have been. */
    public boolean hasLastingEffect() {
        return lasting != null;
    }

    /** Whether anything was written, or still may be. */
    public boolean arePossible() {
        // Pending first: a write records its outcome before it stops being pending.
        return arePending() || lasting != null;
    }

    @Nullable
    FinishReason lasting() {
        return lasting;
    }

    boolean arePending() {
        return inFlight > 0 || transactions > 0;
    }

    boolean hasDoomedTransaction() {
        return doomed > 0;
    }

    int inFlight() {
        return inFlight;
    }

    private void record(Outcome outcome) {
        if (outcome != Outcome.DISCARDED) {
            keep(outcome == Outcome.APPLIED ? FinishReason.WROTE : FinishReason.UNKNOWN_OUTCOME);
        }
    }

    private void keep(FinishReason reason) {
        if (lasting == null) {
            lasting = reason;
        }
    }

    private void announce() {
        if (onWrite != null) {
            onWrite.run();
        }
    }
}
