package io.github.deadline.internal.policy.retry;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.time.Nanos;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Tells a circuit breaker whether a failed call shows a sick dependency, or only that the call had too little time.
 *
 * <p>Running out of time that a caller's header chose never counts, since a caller may choose any. Running out of the
 * service's own limit counts if the call had at least half of that limit, and the dependency's usual time.
 */
public final class FailureClassifier {

    /** Waits in front of the dependency: a call that ended in one was never sent. */
    private static final Set<Phase> BEFORE_SENDING = Set.of(Phase.EXECUTOR, Phase.BULKHEAD, Phase.RATE_LIMITER);

    /** Taken as the usual time until a call has succeeded, so that one that hangs from the start is caught. */
    private static final long ASSUMED = 100 * Nanos.MILLISECOND;

    /** When short limits prevail, the only samples are those that fitted them, so allow for more. */
    private static final double HEADROOM = 1.1;

    private static final long JITTER = 10 * Nanos.MILLISECOND;

    /** The size of Resilience4j's default window. */
    private static final int MOST_UNFINISHED = 100;

    private final Latencies latencies = new Latencies();

    /**
     * Recent calls that their callers ended, and that might have succeeded. If they were only left out, a short budget
     * would let a dependency's few quick errors pass for all of its answers. So each offsets one such error.
     */
    private final AtomicInteger unfinished = new AtomicInteger();

    /** Notes that {@code expiry} came from the dependency's own timeout, which no caller chose. */
    public static void markOwnTimeout(DeadlineExceededException expiry) {
        expiry.addSuppressed(new OwnTimeout());
    }

    public void succeeded(long nanos) {
        latencies.record(nanos);
        takeUnfinished();
    }

    /** Whether a {@code failure} after {@code nanos} under this {@code budget} says nothing of the dependency. */
    public boolean excuses(Throwable failure, long nanos, @Nullable Budget budget) {
        DeadlineExceededException expiry = Expiries.findLocal(failure);
        if (expiry != null) {
            return excusesExpiry(expiry, nanos);
        }
        SentCall call = FailedCalls.behind(failure, budget);
        if (wasEndedByCaller(call, nanos, budget)) {
            return noteUnfinished();
        }
        // A callee has limits of its own, so its expiry is our doing only if it was sent our deadline.
        if (call != null && call.wasHurried() && Expiries.find(failure) != null) {
            return call.budget().isSetByCaller() || hadTooLittle(call.budget(), call.failedAt() - nanos, nanos);
        }
        return excusesError(budget == null && call != null ? call.budget() : budget);
    }

    /** As {@link #excuses}, for a result that the breaker takes for a failure, such as an error reply or a fallback. */
    public boolean excusesResult(long nanos, @Nullable Budget budget) {
        SentCall call =
                budget == null ? null : RequestCalls.of(budget.request()).lastFailure();
        return wasEndedByCaller(call, nanos, budget) ? noteUnfinished() : excusesError(budget);
    }

    /** Whether to leave out a call that began at {@code startNanos}, and was not waited for beyond {@code nanos}. */
    public boolean excusesLateness(Budget budget, long startNanos, long nanos) {
        return budget.isSetByCaller() ? noteUnfinished() : hadTooLittle(budget, startNanos, nanos);
    }

    /** Whether to leave out an error that had nothing to do with time. */
    public boolean excusesError(@Nullable Budget budget) {
        return budget != null && budget.isSetByCaller() && takeUnfinished();
    }

    private boolean excusesExpiry(DeadlineExceededException expiry, long nanos) {
        if (Arrays.stream(expiry.getSuppressed()).anyMatch(OwnTimeout.class::isInstance)) {
            return false;
        }
        if (expiry.isRefusal() || BEFORE_SENDING.contains(expiry.phase())) {
            return true;
        }
        return Expiries.isSetByCaller(expiry)
                ? noteUnfinished()
                : nanos < Nanos.of(expiry.budget()) / 2 || isBelowUsual(nanos);
    }

    /** The application may have turned the expiry into a result, or into an exception of its own that has no cause. */
    private static boolean wasEndedByCaller(@Nullable SentCall call, long nanos, @Nullable Budget budget) {
        if (call != null && call.wasHurried() && call.budget().isSetByCaller()) {
            long now = call.budget().request().runtime().clock().nanoTime();
            if (now - call.failedAt() <= nanos + JITTER) {
                return true;
            }
        }
        return budget != null && Expiries.isSetByCaller(budget.request().lastExpiry());
    }

    private boolean hadTooLittle(Budget budget, long startNanos, long nanos) {
        return budget.remainingAt(startNanos) < budget.grantedNanos() / 2 || isBelowUsual(nanos);
    }

    private boolean isBelowUsual(long nanos) {
        return nanos < (latencies.count() == 0 ? ASSUMED : (long) (latencies.percentile(0.9) * HEADROOM) + JITTER);
    }

    /** Returns true, since such a call is always excused. */
    private boolean noteUnfinished() {
        unfinished.updateAndGet(count -> Math.min(count + 1, MOST_UNFINISHED));
        return true;
    }

    private boolean takeUnfinished() {
        return unfinished.get() > 0 && unfinished.getAndUpdate(count -> Math.max(count - 1, 0)) > 0;
    }

    private static final class OwnTimeout extends Exception {

        private static final long serialVersionUID = 1L;

        OwnTimeout() {
            super("The limit was the dependency's own timeout", null, false, false);
        }
    }
}
