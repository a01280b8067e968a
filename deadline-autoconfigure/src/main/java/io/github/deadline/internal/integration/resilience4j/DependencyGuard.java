package io.github.deadline.internal.integration.resilience4j;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.retry.FailureClassifier;
import io.github.deadline.internal.policy.retry.Fallbacks;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.BreakerProperties;
import io.github.deadline.properties.RetryProperties;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A dependency's own retry, concurrency limit and breaker. They are in no registry, so they clash with no name. */
public final class DependencyGuard implements Guard {

    private static final int TRIAL_CALLS = 3;

    /** A breaker wants an exception for each failure, and an error reply has none. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // Never thrown.
    private static final IOException FAILURE = new IOException("The dependency failed");

    private final String name;
    private final @Nullable BoundedRetry retry;
    private final @Nullable Bulkhead limit;
    private final @Nullable CircuitBreaker breaker;
    private final FailureClassifier blame = new FailureClassifier();

    public DependencyGuard(String name, Settings settings) {
        this.name = name;
        this.retry = settings.retry() == null ? null : new BoundedRetry(Retry.of(name, config(settings.retry())));
        this.limit = settings.maxConcurrent() == null
                ? null
                : Bulkhead.of(
                        name,
                        BulkheadConfig.custom()
                                .maxConcurrentCalls(settings.maxConcurrent())
                                .build());
        this.breaker = settings.breaker() == null ? null : CircuitBreaker.of(name, config(settings.breaker()));
    }

    /** Each "result" is the wait in milliseconds that a failed attempt's reply asked for. */
    private static RetryConfig config(RetryProperties settings) {
        long longest = Nanos.of(settings.maxBackoff()) / Nanos.MILLISECOND;
        return RetryConfig.<Long>custom()
                .maxAttempts(settings.maxRetries() + 1)
                .retryOnResult(asked -> asked <= longest)
                .intervalBiFunction((attempt, asked) -> {
                    double below =
                            Math.min(Math.scalb((double) settings.backoff().toMillis(), attempt - 1), (double) longest);
                    // On top of what was asked, or all who were told the same would come back together.
                    return asked.get() + (long) (ThreadLocalRandom.current().nextDouble() * below);
                })
                .build();
    }

    private static CircuitBreakerConfig config(BreakerProperties settings) {
        return CircuitBreakerConfig.custom()
                .failureRateThreshold((float) (settings.failureRate() * 100))
                .slidingWindowSize(settings.window())
                .minimumNumberOfCalls(settings.window())
                .waitDurationInOpenState(settings.openFor())
                .permittedNumberOfCallsInHalfOpenState(TRIAL_CALLS)
                .slowCallDurationThreshold(Duration.ofDays(1))
                .build();
    }

    @Override
    public Pass enter(Step attempt) {
        if (breaker != null && !breaker.tryAcquirePermission()) {
            Fallbacks.reportRejection(attempt.budget(), name);
            throw attempt.refused(Phase.HTTP, "the breaker of '" + name + "' is open");
        }
        if (limit != null && !limit.tryAcquirePermission()) {
            if (breaker != null) {
                breaker.releasePermission();
            }
            throw attempt.refused(Phase.BULKHEAD, "'" + name + "' has its 'max-concurrent' calls in flight");
        }
        return (verdict, nanos) -> leave(attempt, verdict, nanos);
    }

    private void leave(Step attempt, Verdict verdict, long nanos) {
        if (limit != null) {
            limit.onComplete();
        }
        if (breaker == null) {
            return;
        }
        if (verdict == Verdict.HEALTHY) {
            blame.succeeded(nanos);
            breaker.onSuccess(nanos, NANOSECONDS);
        } else if (isExcused(attempt, verdict, nanos)) {
            breaker.releasePermission();
        } else {
            breaker.onError(nanos, NANOSECONDS, FAILURE);
        }
    }

    private boolean isExcused(Step attempt, Verdict verdict, long nanos) {
        return switch (verdict) {
            case OUT_OF_TIME -> blame.excusesLateness(attempt.budget(), attempt.startNanos(), nanos);
            case FAILING -> blame.excusesError(attempt.budget());
            case ABANDONED -> true;
            case HEALTHY, TIMED_OUT -> false;
        };
    }

    @Override
    public BackOff retry(Retries veto) {
        Retry.AsyncContext<Long> attempts =
                Objects.requireNonNull(retry).forCall(veto).asyncContext();
        return attempts::onResult;
    }
}
