package io.github.deadline.internal.retry;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.time.Nanos;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a circuit breaker whether a call that ran out of time shows a sick dependency or an impatient caller. */
public final class Blame {

    /** Waits in front of the dependency: a call that ended in one was never sent. */
    private static final Set<Phase> BEFORE_SENDING = Set.of(Phase.EXECUTOR, Phase.BULKHEAD, Phase.RATE_LIMITER);

    /** Taken as the usual time until a call has succeeded, so that one that hangs from the start is caught. */
    private static final long ASSUMED = 100 * Nanos.MILLISECOND;

    /** When impatient callers prevail, the only samples are those that fitted their budgets, so allow for more. */
    private static final double HEADROOM = 1.1;

    private static final long JITTER = 10 * Nanos.MILLISECOND;

    private final Latencies latencies = new Latencies();

    /** Notes that {@code expiry} came from the dependency's own timeout, which no caller chose. */
    public static void markOwnTimeout(DeadlineExceededException expiry) {
        expiry.addSuppressed(new OwnTimeout());
    }

    public void succeeded(long nanos) {
        latencies.record(nanos);
    }

    /** Whether a {@code failure} after {@code nanos} under this {@code budget} says nothing of the dependency. */
    public boolean excuses(Throwable failure, long nanos, @Nullable Budget budget) {
        DeadlineExceededException expiry = Expiries.findLocal(failure);
        if (expiry == null) {
            // A callee has limits of its own, so its expiry is the caller's doing only if it was sent their deadline.
            SentCall call = Expiries.find(failure) == null ? null : FailedCalls.behind(failure, budget);
            return call != null && call.wasHurried() && isTooShort(nanos);
        }
        if (Arrays.stream(expiry.getSuppressed()).anyMatch(OwnTimeout.class::isInstance)) {
            return false;
        }
        return expiry.isRefusal() || BEFORE_SENDING.contains(expiry.phase()) || isTooShort(nanos);
    }

    /** Whether {@code nanos} is less than the dependency usually needs. */
    public boolean isTooShort(long nanos) {
        return nanos < (latencies.count() == 0 ? ASSUMED : (long) (latencies.percentile(0.9) * HEADROOM) + JITTER);
    }

    private static final class OwnTimeout extends Exception {

        private static final long serialVersionUID = 1L;

        OwnTimeout() {
            super("The limit was the dependency's own timeout", null, false, false);
        }
    }
}
