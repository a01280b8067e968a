package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.retry.FailureClassifier;
import io.github.deadline.internal.policy.retry.Fallbacks;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.event.CircuitBreakerOnIgnoredErrorEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A circuit breaker that an impatient caller cannot open. */
public final class FairCircuitBreaker implements CircuitBreaker, Bound {

    private final CircuitBreaker breaker;
    private final Supplier<BudgetRuntime> runtime;
    private final FailureClassifier blame;

    /** Takes the place of the thread's budget. */
    private final @Nullable Budget callers;

    public FairCircuitBreaker(CircuitBreaker breaker, Supplier<BudgetRuntime> runtime) {
        this(breaker, runtime, new FailureClassifier(), null);
    }

    private FairCircuitBreaker(
            CircuitBreaker breaker,
            Supplier<BudgetRuntime> runtime,
            FailureClassifier blame,
            @Nullable Budget callers) {
        this.breaker = breaker;
        this.runtime = runtime;
        this.blame = blame;
        this.callers = callers;
    }

    /** The same breaker, for a call under this {@code budget} that may end on another thread. */
    CircuitBreaker under(@Nullable Budget budget) {
        return new FairCircuitBreaker(breaker, runtime, blame, budget);
    }

    @Override
    public <T> CompletionStage<T> executeCompletionStage(Supplier<CompletionStage<T>> work) {
        return CircuitBreaker.decorateCompletionStage(under(budget()), work).get();
    }

    private @Nullable Budget budget() {
        return callers != null ? callers : ThreadScope.current();
    }

    @Override
    public void onError(long duration, TimeUnit unit, Throwable failure) {
        long nanos = unit.toNanos(duration);
        if (!blame.excuses(failure, nanos, budget())) {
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
        long nanos = unit.toNanos(duration);
        if (result == null
                || !getCircuitBreakerConfig().getRecordResultPredicate().test(result)) {
            blame.succeeded(nanos);
        } else if (blame.excusesResult(nanos, budget())) {
            breaker.releasePermission();
            return;
        }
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
        Fallbacks.reportRejection(callers != null ? callers : runtime.get().currentBudget(), getName());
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
