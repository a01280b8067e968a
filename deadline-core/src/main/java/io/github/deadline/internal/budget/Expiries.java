package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Words an expiry, and finds the one behind a failure, however it was wrapped. */
public final class Expiries {

    /** Cause chains can be circular. */
    private static final int DEEPEST_CAUSE = 64;

    /** An expiry is often judged on a thread that does not have its budget. Each entry goes with its exception. */
    private static final Set<DeadlineExceededException> SET_BY_CALLERS =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private Expiries() {}

    /** A {@code budget} that ran out in {@code phase}. {@code detail} may say where the time went, or be empty. */
    public static DeadlineExceededException expired(
            Phase phase, Duration budget, String detail, @Nullable Throwable cause) {
        return expired(phase, phase.label(), budget, detail, cause);
    }

    /** A {@code limit} of {@code request} that ran out in {@code step}. It names the phase where the time went. */
    public static DeadlineExceededException expired(
            RequestState request, StepRules step, Duration limit, @Nullable Throwable cause) {
        long elapsed = request.runtime().clock().nanoTime() - request.arrivalNanos() - request.warmUpNanos();
        boolean whole = step.phase() != Phase.ARRIVAL && request.isWholeBudget(limit);
        return expired(
                step.phase(), request.timeSpent().blame(step, whole, elapsed), limit, request.describeTime(), cause);
    }

    static DeadlineExceededException expired(
            Phase phase, String blamed, Duration budget, String detail, @Nullable Throwable cause) {
        String message = "The budget of " + budget.toMillis() + " ms ran out in phase " + blamed;
        return new DeadlineExceededException(
                detail.isEmpty() ? message : message + " (" + detail + ")", phase, blamed, budget, false, cause);
    }

    /** A step that was turned away with time still left. */
    public static DeadlineExceededException refused(Phase phase, Duration budget, String reason) {
        return refused(StepRules.of(phase), budget, reason);
    }

    static DeadlineExceededException refused(StepRules step, Duration budget, String reason) {
        String message = "Refused in phase " + step.phaseName() + ": " + reason;
        return new DeadlineExceededException(message, step.phase(), step.phaseName(), budget, true, null);
    }

    /** A callee's refusal. Its reply gives no reason. */
    public static DeadlineExceededException refusedByCallee(Duration budget) {
        return refused(Phase.HTTP, budget, "a called service refused the work");
    }

    /** The expiry, in this process or in a callee, that caused {@code failure}. */
    public static @Nullable DeadlineExceededException find(@Nullable Throwable failure) {
        return find(failure, true);
    }

    /** Whether the limit behind {@code expiry} was one that a caller's header chose. */
    public static boolean isSetByCaller(@Nullable DeadlineExceededException expiry) {
        return expiry != null && SET_BY_CALLERS.contains(expiry);
    }

    static void noteSetByCaller(DeadlineExceededException expiry) {
        SET_BY_CALLERS.add(expiry);
    }

    /** Whether a database or the network caused {@code failure}, so that it is no answer of the application's. */
    public static boolean isFromInfrastructure(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof SQLException || cause instanceof IOException) {
                return true;
            }
        }
        return false;
    }

    /** The expiry in this process that caused {@code failure}. */
    public static @Nullable DeadlineExceededException findLocal(@Nullable Throwable failure) {
        return find(failure, false);
    }

    private static @Nullable DeadlineExceededException find(@Nullable Throwable failure, boolean inCallees) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof DeadlineExceededException expiry) {
                return expiry;
            }
            FailureReader reader = FailureReaders.of(cause);
            DeadlineExceededException read =
                    reader != null && (inCallees || reader.isLocal()) ? reader.expiry(cause) : null;
            if (read != null) {
                return read;
            }
        }
        return null;
    }
}
