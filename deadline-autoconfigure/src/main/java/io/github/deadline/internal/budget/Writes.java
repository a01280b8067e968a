package io.github.deadline.internal.budget;

import java.util.concurrent.atomic.AtomicInteger;

/** What a request has changed, as far as the starter can see. */
public final class Writes {

    /** How a write ended. */
    public enum Outcome {
        /** It took effect, and the request must now be allowed to finish. */
        APPLIED,
        /** It was rolled back, rejected or never sent. */
        DISCARDED,
        /** It may have taken effect. */
        UNKNOWN
    }

    private final AtomicInteger pending = new AtomicInteger();
    private volatile boolean lasting;
    private volatile boolean uncertain;

    /**
     * Opens a write: an unsafe call, an auto-commit statement, or a transaction from its first write on. Call it before
     * the write's {@link Step} begins, so that a concurrent reply either counts the write or causes its refusal.
     */
    public void started() {
        pending.incrementAndGet();
    }

    /** Closes a write, once for each {@link #started()}. */
    public void ended(Outcome outcome) {
        if (outcome == Outcome.APPLIED) {
            lasting = true;
        } else if (outcome == Outcome.UNKNOWN) {
            uncertain = true;
        }
        pending.decrementAndGet();
    }

    /** Records a lasting effect that the starter did not see happen. */
    public void declare() {
        lasting = true;
    }

    public boolean hasLastingEffect() {
        return lasting;
    }

    /** Whether anything was written, or still may be. */
    public boolean arePossible() {
        // Pending first: a write records its outcome before it stops being pending.
        return arePending() || lasting || uncertain;
    }

    boolean arePending() {
        return pending.get() > 0;
    }
}
