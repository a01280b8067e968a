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
 * @param phaseName what reports call the phase
 */
public record StepRules(
        Phase phase,
        Cut cut,
        double share,
        long timeoutNanos,
        long minNanos,
        @Nullable String dependency,
        String phaseName) {

    public StepRules(
            Phase phase, Cut cut, double share, long timeoutNanos, long minNanos, @Nullable String dependency) {
        this(phase, cut, share, timeoutNanos, minNanos, dependency, phase.label());
    }

    /** What the step does, which decides when it may be ended. */
    public enum Cut {
        /** It reads, so stopping it loses nothing. */
        AT_DEADLINE,
        /** It reads in a clean-up's transaction that may go on to write, as a JPA merge does. */
        READ_BEFORE_WRITE,
        /** It comes before work that may be a read or a write, as the wait for a connection does. */
        BEFORE_WORK,
        /** It writes, and stopping it rolls its whole transaction back. */
        UNDOABLE_WRITE,
        /** It writes for good, but can be asked to stop, and then says whether it has. Only a deadline asks. */
        REVOCABLE_WRITE,
        /** It may write in a way that no rollback undoes, so only the application's own limits end it. */
        DOUBTFUL_WRITE,
        /** It asks another service to write, and is awaited once sent. */
        SENT_WRITE,
        /** Stopping it could damage a write. */
        NEVER,
        /** It contains other steps, as a time limiter does, and ending it would leave those running. */
        ENCLOSING,
        /** As {@link #ENCLOSING}, for the wait of a task that is dropped when the step ends. */
        QUEUED,
        /** As {@link #ENCLOSING}, for a whole handler. */
        WHOLE_REQUEST
    }

    /** A step that may use the whole budget and is cut at the deadline. */
    public static StepRules of(Phase phase) {
        return new StepRules(phase, Cut.AT_DEADLINE, 1, Nanos.UNLIMITED, 0, null);
    }

    public StepRules withCut(Cut cut) {
        return new StepRules(phase, cut, share, timeoutNanos, minNanos, dependency, phaseName);
    }

    public StepRules withTimeout(long timeoutNanos) {
        return new StepRules(phase, cut, share, timeoutNanos, minNanos, dependency, phaseName);
    }

    public StepRules withPhaseName(String phaseName) {
        return new StepRules(phase, cut, share, timeoutNanos, minNanos, dependency, phaseName);
    }

    public StepRules withMin(long minNanos) {
        return new StepRules(phase, cut, share, timeoutNanos, minNanos, dependency, phaseName);
    }

    /** Whether the step's write is in flight from before the step begins. */
    boolean sendsWrite() {
        return cut == Cut.DOUBTFUL_WRITE || cut == Cut.SENT_WRITE || cut == Cut.NEVER || isRevocable();
    }

    boolean isRevocable() {
        return cut == Cut.REVOCABLE_WRITE;
    }

    boolean encloses() {
        return cut == Cut.ENCLOSING || cut == Cut.QUEUED || cut == Cut.WHOLE_REQUEST;
    }
}
