package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.retry.PermitWaits;
import io.github.deadline.internal.support.instrument.Interrupter;
import io.github.deadline.internal.time.Nanos;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.event.RateLimiterOnFailureEvent;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rate limiter that turns a call away at once when its permit would come after the deadline. It has
 * the class of those that a registry makes, to which applications cast them for the time until the next permit.
 */
public final class BoundedRateLimiter extends AtomicRateLimiter implements Bound {

    private static final long NO_PERMIT = -1;

    private final RateLimiter limiter;

    /** Takes the place of the thread's budget. */
    private final @Nullable Budget subscribers;

    public BoundedRateLimiter(RateLimiter limiter) {
        this(limiter, null);
    }

    private BoundedRateLimiter(RateLimiter limiter, @Nullable Budget subscribers) {
        super(limiter.getName(), limiter.getRateLimiterConfig());
        this.limiter = limiter;
        this.subscribers = subscribers;
    }

    /** The same limiter, for a subscriber with this {@code budget}. */
    RateLimiter under(Budget budget) {
        return new BoundedRateLimiter(limiter, budget);
    }

    @Override
    public boolean acquirePermission(int permits) {
        Budget budget = budget();
        if (budget == null) {
            return limiter.acquirePermission(permits);
        }
        Step step = begin(budget, permits);
        return step != null && Interrupter.await(step, () -> limiter.acquirePermission(permits));
    }

    @Override
    public long reservePermission(int permits) {
        Budget budget = budget();
        if (budget == null) {
            return limiter.reservePermission(permits);
        }
        Step step = begin(budget, permits);
        if (step == null) {
            return NO_PERMIT;
        }
        long wait = limiter.reservePermission(permits);
        step.end();
        return wait <= 0 || admits(step, wait) ? wait : NO_PERMIT;
    }

    /** The budget that binds this call. A limiter that never waits has none. */
    private @Nullable Budget budget() {
        return getRateLimiterConfig().getTimeoutDuration().isZero()
                ? null
                : Bound.enforced(subscribers != null ? subscribers : ThreadScope.current());
    }

    /** Looks before it reserves, since a permit that is reserved cannot be given back. Null if there is no chance. */
    private @Nullable Step begin(Budget budget, int permits) {
        Step step = PermitWaits.atRateLimiter(budget);
        long next = limiter instanceof AtomicRateLimiter atomic
                ? atomic.getDetailedMetrics().getNanosToWait()
                : 0;
        long wait = Math.min(next, Nanos.of(getRateLimiterConfig().getTimeoutDuration()));
        if (step != null && admits(step, wait)) {
            return step;
        }
        Bound.publish(getEventPublisher(), new RateLimiterOnFailureEvent(getName(), permits));
        return null;
    }

    private static boolean admits(Step step, long waitNanos) {
        if (step.fits(waitNanos)) {
            return true;
        }
        step.refused();
        return false;
    }

    @Override
    public void changeTimeoutDuration(Duration timeout) {
        limiter.changeTimeoutDuration(timeout);
    }

    @Override
    public void changeLimitForPeriod(int limit) {
        limiter.changeLimitForPeriod(limit);
    }

    @Override
    public void drainPermissions() {
        limiter.drainPermissions();
    }

    @Override
    public String getName() {
        return limiter.getName();
    }

    @Override
    public RateLimiterConfig getRateLimiterConfig() {
        return limiter.getRateLimiterConfig();
    }

    @Override
    public Map<String, String> getTags() {
        return limiter.getTags();
    }

    @Override
    public Metrics getMetrics() {
        return limiter.getMetrics();
    }

    @Override
    public AtomicRateLimiterMetrics getDetailedMetrics() {
        return limiter instanceof AtomicRateLimiter atomic ? atomic.getDetailedMetrics() : super.getDetailedMetrics();
    }

    @Override
    public String toString() {
        return limiter.toString();
    }

    @Override
    public EventPublisher getEventPublisher() {
        return limiter.getEventPublisher();
    }
}
