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
    private final String phaseName;
    private final Duration budget;
    private final boolean refusal;

    /** The starter makes its own. This is for tests of code that handles one. */
    public DeadlineExceededException(
            String message, Phase phase, Duration budget, boolean refusal, @Nullable Throwable cause) {
        this(message, phase, phase.label(), budget, refusal, cause);
    }

    /** As above, for a phase that an integration has named. */
    public DeadlineExceededException(
            String message,
            Phase phase,
            String phaseName,
            Duration budget,
            boolean refusal,
            @Nullable Throwable cause) {
        super(message, cause);
        this.phaseName = phaseName;
        this.phase = phase;
        this.budget = budget;
        this.refusal = refusal;
    }

    /** Where the budget ran out. */
    public Phase phase() {
        return phase;
    }

    /**
     * The phase that replies and meters blame. It is an earlier one than {@link #phase()} if that used up the request's
     * budget. A call through an integration of your own has that one's name.
     */
    public String phaseName() {
        return phaseName;
    }

    /** The whole length of the limit that was hit: the request's, a nested scope's or a dependency's own. */
    public Duration budget() {
        return budget;
    }

    /** Whether the step was refused early, before the deadline itself. */
    public boolean isRefusal() {
        return refusal;
    }
}
