package io.github.deadline;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A budget ran out, or left a step no chance. HTTP clients and JDBC report it as the cause of their usual exceptions,
 * so test for it with {@link Deadlines#isExceeded}.
 */
public final class DeadlineExceededException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final Phase phase;
    private final Duration budget;
    private final boolean refusal;

    private DeadlineExceededException(
            String message, Phase phase, Duration budget, boolean refusal, @Nullable Throwable cause) {
        super(message, cause);
        this.phase = phase;
        this.budget = budget;
        this.refusal = refusal;
    }

    /** A {@code budget} that ran out in {@code phase}. */
    public static DeadlineExceededException expired(Phase phase, Duration budget, @Nullable Throwable cause) {
        return expired(phase, budget, "", cause);
    }

    /** The same, with a {@code detail} for the message, such as where the time went. */
    public static DeadlineExceededException expired(
            Phase phase, Duration budget, String detail, @Nullable Throwable cause) {
        String message = "The budget of " + budget.toMillis() + " ms ran out in phase " + phase.label();
        return new DeadlineExceededException(
                detail.isEmpty() ? message : message + " (" + detail + ")", phase, budget, false, cause);
    }

    /** A step that was turned away with time still left, because it could not finish within {@code budget}. */
    public static DeadlineExceededException refused(Phase phase, Duration budget) {
        return refused(phase, budget, "the work cannot finish within its budget of " + budget.toMillis() + " ms");
    }

    /** A step that was turned away with time still left, for another {@code reason}. */
    public static DeadlineExceededException refused(Phase phase, Duration budget, String reason) {
        String message = "Refused in phase " + phase.label() + ": " + reason;
        return new DeadlineExceededException(message, phase, budget, true, null);
    }

    /** Where the budget ran out. */
    public Phase phase() {
        return phase;
    }

    /** The whole length of the limit that was hit: the request's, a nested scope's or a dependency's timeout. */
    public Duration budget() {
        return budget;
    }

    /** Whether the step was refused early, before the deadline itself. */
    public boolean isRefusal() {
        return refusal;
    }
}
