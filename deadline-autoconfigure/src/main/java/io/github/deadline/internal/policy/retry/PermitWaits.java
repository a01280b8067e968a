package io.github.deadline.internal.policy.retry;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import org.jspecify.annotations.Nullable;

/** The waits at a bulkhead or a rate limiter. Each is null if the deadline has passed, which is then reported. */
public final class PermitWaits {

    private static final StepRules BULKHEAD = StepRules.of(Phase.BULKHEAD);
    private static final StepRules QUEUE = BULKHEAD.withCut(StepRules.Cut.QUEUED);
    private static final StepRules RATE_LIMITER = StepRules.of(Phase.RATE_LIMITER);

    private PermitWaits() {}

    public static @Nullable Step atBulkhead(Budget budget) {
        return begin(budget, BULKHEAD);
    }

    public static @Nullable Step atRateLimiter(Budget budget) {
        return begin(budget, RATE_LIMITER);
    }

    /** For a task in the queue of a bulkhead that has threads. Call {@link #leftQueue} when it runs or is dropped. */
    public static @Nullable Step inQueue(Budget budget) {
        return begin(budget, QUEUE);
    }

    public static void leftQueue(Step wait) {
        RequestState request = wait.budget().request();
        request.timeSpent().add(Phase.BULKHEAD, null, request.runtime().clock().nanoTime() - wait.startNanos());
    }

    /** The request's latest expiry, if that was in {@code phase}. */
    public static @Nullable DeadlineExceededException lastExpiry(@Nullable Budget budget, @Nullable Phase phase) {
        DeadlineExceededException expiry =
                budget == null ? null : budget.request().lastExpiry();
        return expiry != null && expiry.phase() == phase ? expiry : null;
    }

    private static @Nullable Step begin(Budget budget, StepRules rules) {
        try {
            return budget.begin(rules);
        } catch (DeadlineExceededException late) {
            return null;
        }
    }
}
