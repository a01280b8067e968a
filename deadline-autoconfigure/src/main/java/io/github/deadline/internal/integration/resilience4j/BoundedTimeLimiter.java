package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.retry.TimeLimit;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.time.Nanos;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterConfig;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** A time limiter that also ends at the deadline, and whose timeout becomes the deadline of the work inside it. */
public final class BoundedTimeLimiter implements TimeLimiter, Bound {

    private static final Executor TIMEOUTS = new Aborts("time-limiter");

    private final TimeLimiter limiter;

    public BoundedTimeLimiter(TimeLimiter limiter) {
        this.limiter = limiter;
    }

    /** Starts a call under {@code budget}. One that comes too late is recorded as a timeout. */
    static TimeLimit begin(TimeLimiter limiter, Budget budget, long timeoutNanos) throws TimeoutException {
        try {
            return TimeLimit.begin(
                    budget, timeoutNanos, () -> TimeLimiter.createdTimeoutExceptionWithName(limiter.getName(), null));
        } catch (TimeoutException late) {
            limiter.onError(late);
            throw late;
        }
    }

    static long timeoutNanos(TimeLimiter limiter) {
        return Nanos.of(limiter.getTimeLimiterConfig().getTimeoutDuration());
    }

    @Override
    public <T, F extends Future<T>> Callable<T> decorateFutureSupplier(Supplier<F> work) {
        return () -> {
            Budget budget = Bound.enforced(ThreadScope.current());
            if (budget == null) {
                return limiter.executeFutureSupplier(work);
            }
            TimeLimit limit = begin(limiter, budget, timeoutNanos(limiter));
            return limiter.executeFutureSupplier(() -> new LimitedFuture<>(start(limit, work), limit, limiter));
        };
    }

    @Override
    public <T, F extends CompletionStage<T>> Supplier<CompletionStage<T>> decorateCompletionStage(
            ScheduledExecutorService scheduler, Supplier<F> work) {
        return () -> {
            Budget budget = Bound.enforced(ThreadScope.current());
            if (budget == null) {
                return limiter.executeCompletionStage(scheduler, work);
            }
            try {
                TimeLimit limit = begin(limiter, budget, timeoutNanos(limiter));
                return limiter.executeCompletionStage(
                        scheduler, () -> follow(start(limit, work).toCompletableFuture(), limit));
            } catch (TimeoutException late) {
                return CompletableFuture.failedFuture(late);
            }
        };
    }

    private static <F> F start(TimeLimit limit, Supplier<F> work) {
        try (DeadlineScope scope = ThreadScope.open(limit.inside())) {
            return work.get();
        }
    }

    /** The deadline fails a copy, because other requests may be waiting for the same {@code work}. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete futures, which cannot fail.
    private static <T> CompletableFuture<T> follow(CompletableFuture<T> work, TimeLimit limit) {
        CompletableFuture<T> copy = new CompletableFuture<>();
        work.whenComplete((value, failure) -> {
            if (failure == null) {
                copy.complete(value);
            } else {
                copy.completeExceptionally(limit.explain(failure));
            }
        });
        limit.step().onExpiry(() -> TIMEOUTS.execute(() -> copy.completeExceptionally(limit.expired())));
        copy.whenComplete((value, failure) -> {
            if (!limit.step().end() && failure != null) {
                // The limiter's own timeout reaches the work, as it does with no deadline.
                work.completeExceptionally(failure);
            }
        });
        return copy;
    }

    @Override
    public String getName() {
        return limiter.getName();
    }

    @Override
    public Map<String, String> getTags() {
        return limiter.getTags();
    }

    @Override
    public TimeLimiterConfig getTimeLimiterConfig() {
        return limiter.getTimeLimiterConfig();
    }

    @Override
    public EventPublisher getEventPublisher() {
        return limiter.getEventPublisher();
    }

    @Override
    public void onSuccess() {
        limiter.onSuccess();
    }

    @Override
    public void onError(Throwable failure) {
        limiter.onError(failure);
    }
}
