package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.FailureReader;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.retry.PermitWaits;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Links a rejection to the expiry behind it. Fallbacks expect Resilience4j's own exception, which takes no cause and is
 * often made outside the starter, so the link is the request's latest expiry in the same phase.
 */
public final class Rejections implements FailureReader {

    /** By name, since either module may be absent. */
    private static final Map<String, Phase> PHASES = Map.of(
            "io.github.resilience4j.bulkhead.BulkheadFullException",
            Phase.BULKHEAD,
            "io.github.resilience4j.ratelimiter.RequestNotPermitted",
            Phase.RATE_LIMITER);

    private static final Map<Throwable, DeadlineExceededException> REMEMBERED =
            Collections.synchronizedMap(new WeakHashMap<>());

    /** Makes the link now, for a failure that goes on to threads that have no budget. */
    static void remember(Throwable failure, @Nullable Budget budget) {
        DeadlineExceededException expiry =
                PermitWaits.lastExpiry(budget, PHASES.get(failure.getClass().getName()));
        if (expiry != null) {
            REMEMBERED.putIfAbsent(failure, expiry);
        }
    }

    @Override
    public Set<String> types() {
        return PHASES.keySet();
    }

    @Override
    public @Nullable DeadlineExceededException expiry(Throwable failure) {
        remember(failure, ThreadScope.current());
        return REMEMBERED.get(failure);
    }

    @Override
    public boolean isLocal() {
        return true;
    }
}
