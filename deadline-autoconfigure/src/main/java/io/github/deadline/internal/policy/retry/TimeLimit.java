package io.github.deadline.internal.policy.retry;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * One call through a time limiter. The limiter keeps its own timer; this adds the deadline, and tightens the budget of
 * the work inside. Whichever wait notices first, the caller gets the {@link TimeoutException} that it was written for.
 */
public final class TimeLimit {

    private static final StepRules RULES = StepRules.of(Phase.TIME_LIMITER).withCut(StepRules.Cut.ENCLOSING);

    private final Step step;
    private final Budget inside;
    private final Supplier<TimeoutException> timeouts;

    private TimeLimit(Step step, long timeoutNanos, Supplier<TimeoutException> timeouts) {
        this.step = step;
        this.inside =
                timeoutNanos == Nanos.UNLIMITED ? step.budget() : step.budget().imposing(timeoutNanos);
        this.timeouts = timeouts;
    }

    /**
     * Starts a call.
     *
     * @param timeouts makes the limiter's usual exception
     * @throws TimeoutException if the deadline has already passed
     */
    public static TimeLimit begin(Budget budget, long timeoutNanos, Supplier<TimeoutException> timeouts)
            throws TimeoutException {
        try {
            return new TimeLimit(budget.begin(RULES), timeoutNanos, timeouts);
        } catch (DeadlineExceededException expiry) {
            throw causedBy(timeouts.get(), expiry);
        }
    }

    /** The wait for the result, which ends at the deadline. */
    public Step step() {
        return step;
    }

    public Clock clock() {
        return inside.request().runtime().clock();
    }

    /** The budget for the limited work. */
    public Budget inside() {
        return inside;
    }

    /** Reports that the deadline came before the result, and returns the exception to throw. */
    public TimeoutException expired() {
        return causedBy(timeouts.get(), step.expired(null));
    }

    /** Whether the work's time is up, or so nearly that a callee may have given up. */
    public boolean isDue() {
        return inside.isNearlySpent();
    }

    /** What the caller is told of the work's {@code failure}: a timeout, if it is only this limit seen from inside. */
    public Throwable explain(Throwable failure) {
        DeadlineExceededException expiry = Expiries.find(failure);
        if (expiry == null || !isDue()) {
            return failure;
        }
        long now = clock().nanoTime();
        TimeoutException timeout = timeouts.get();
        timeout.addSuppressed(failure);
        // The limiter's own timeout is the dependency's fault, and must not pass for an impatient caller.
        return inside.remainingAt(now) < step.budget().remainingAt(now) ? timeout : causedBy(timeout, expiry);
    }

    private static TimeoutException causedBy(TimeoutException timeout, DeadlineExceededException expiry) {
        timeout.initCause(expiry);
        return timeout;
    }
}
