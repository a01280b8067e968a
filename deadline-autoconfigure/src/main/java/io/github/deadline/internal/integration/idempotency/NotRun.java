package io.github.deadline.internal.integration.idempotency;

/** Ends a keyed request before its handler, and says why. */
final class NotRun extends Exception {

    private static final long serialVersionUID = 1L;

    private final Reason reason;

    NotRun(Reason reason) {
        super(reason.name(), null, false, false);
        this.reason = reason;
    }

    Reason reason() {
        return reason;
    }
}
