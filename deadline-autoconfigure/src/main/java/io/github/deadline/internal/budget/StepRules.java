package io.github.deadline.internal.budget;

import io.github.deadline.Phase;
import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * What kind of wait a {@link Step} is. Adapters build these once and keep them.
 *
 * @param cut when a step that has begun is ended
 * @param share the part of the remaining budget that it may use
 * @param timeoutNanos a limit configured for the step itself, which holds with no deadline too and gets no grace
 * @param minNanos with less than this left, the step is refused early
 * @param dependency the service that the step calls, and sends its budget to, less the reserve
 */
public record StepRules(
        Phase phase,
        Cut cut,
        double share,
        long timeoutNanos,
        long minNanos,
        @Nullable String dependency) {

    /** When a step that has begun is ended. After a lasting effect, every step gets at least the write grace. */
    public enum Cut {
        /** Stopping it loses nothing. */
        AT_DEADLINE,
        /** The far side may have written, so its answer is awaited for the grace. */
        AFTER_GRACE,
        /** Stopping it could damage a write. */
        NEVER,
        /**
         * It contains other steps, as a time limiter does. It gets the grace while a write is pending, and is left to
         * finish after a lasting effect.
         */
        ENCLOSING,
        /** As {@link #ENCLOSING}, for a whole handler: an unsafe request always gets the grace. */
        WHOLE_REQUEST
    }

    /** A step that may use the whole budget and is cut at the deadline. */
    public static StepRules of(Phase phase) {
        return new StepRules(phase, Cut.AT_DEADLINE, 1, Nanos.UNLIMITED, 0, null);
    }

    public StepRules withCut(Cut cut) {
        return new StepRules(phase, cut, share, timeoutNanos, minNanos, dependency);
    }

    public StepRules withTimeout(long timeoutNanos) {
        return new StepRules(phase, cut, share, timeoutNanos, minNanos, dependency);
    }

    public StepRules withMin(long minNanos) {
        return new StepRules(phase, cut, share, timeoutNanos, minNanos, dependency);
    }

    boolean encloses() {
        return cut == Cut.ENCLOSING || cut == Cut.WHOLE_REQUEST;
    }
}
