package io.github.deadline.internal.resilience4j;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Request;
import io.github.deadline.internal.retry.Blame;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.event.CircuitBreakerOnIgnoredErrorEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A circuit breaker that an impatient caller cannot open. */
public final class FairCircuitBreaker implements CircuitBreaker, Bound {

    private final CircuitBreaker breaker;
    private final Supplier<BudgetRuntime> runtime;
    private final Blame blame = new Blame();

    public FairCircuitBreaker(CircuitBreaker breaker, Supplier<BudgetRuntime> runtime) {
        this.breaker = breaker;
        this.runtime = runtime;
    }

    @Override
    public void onError(long duration, TimeUnit unit, Throwable failure) {
        long nanos = unit.toNanos(duration);
        if (!blame.excuses(failure, nanos)) {
            breaker.onError(duration, unit, failure);
            return;
        }
        // As for an ignored exception: it is neither a failure nor a success, and a half-open permit goes back.
        breaker.releasePermission();
        if (getState().allowPublish) {
            Bound.publish(
                    getEventPublisher(),
                    new CircuitBreakerOnIgnoredErrorEvent(getName(), Duration.ofNanos(nanos), failure));
        }
    }

    @Override
    public void onSuccess(long duration, TimeUnit unit) {
        blame.succeeded(unit.toNanos(duration));
        breaker.onSuccess(duration, unit);
    }

    @Override
    public void onResult(long duration, TimeUnit unit, Object result) {
        blame.succeeded(unit.toNanos(duration));
        breaker.onResult(duration, unit, result);
    }

    @Override
    public boolean tryAcquirePermission() {
        boolean permitted = breaker.tryAcquirePermission();
        if (!permitted) {
            reportRejection();
        }
        return permitted;
    }

    @Override
    public void acquirePermission() {
        try {
            breaker.acquirePermission();
        } catch (CallNotPermittedException open) {
            reportRejection();
            throw open;
        }
    }

    private void reportRejection() {
        Request request = runtime.get().currentBudget().request();
        request.runtime().events().breakerRejected(getName(), request);
    }

    @Override
    public void releasePermission() {
        breaker.releasePermission();
    }

    @Override
    public void reset() {
        breaker.reset();
    }

    @Override
    public void transitionToClosedState() {
        breaker.transitionToClosedState();
    }

    @Override
    public void transitionToOpenState() {
        breaker.transitionToOpenState();
    }

    @Override
    public void transitionToOpenStateFor(Duration wait) {
        breaker.transitionToOpenStateFor(wait);
    }

    @Override
    public void transitionToOpenStateUntil(Instant end) {
        breaker.transitionToOpenStateUntil(end);
    }

    @Override
    public void transitionToHalfOpenState() {
        breaker.transitionToHalfOpenState();
    }

    @Override
    public void transitionToDisabledState() {
        breaker.transitionToDisabledState();
    }

    @Override
    public void transitionToMetricsOnlyState() {
        breaker.transitionToMetricsOnlyState();
    }

    @Override
    public void transitionToForcedOpenState() {
        breaker.transitionToForcedOpenState();
    }

    @Override
    public String getName() {
        return breaker.getName();
    }

    @Override
    public State getState() {
        return breaker.getState();
    }

    @Override
    public CircuitBreakerConfig getCircuitBreakerConfig() {
        return breaker.getCircuitBreakerConfig();
    }

    @Override
    public Metrics getMetrics() {
        return breaker.getMetrics();
    }

    @Override
    public Map<String, String> getTags() {
        return breaker.getTags();
    }

    @Override
    public EventPublisher getEventPublisher() {
        return breaker.getEventPublisher();
    }

    @Override
    public long getCurrentTimestamp() {
        return breaker.getCurrentTimestamp();
    }

    @Override
    public TimeUnit getTimestampUnit() {
        return breaker.getTimestampUnit();
    }
}
