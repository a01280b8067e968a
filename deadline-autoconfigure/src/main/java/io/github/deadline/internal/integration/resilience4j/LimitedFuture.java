package io.github.deadline.internal.integration.resilience4j;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.retry.TimeLimit;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.time.Clock;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The future that a time limiter waits for. It fails at the deadline, if that comes before the limiter's timeout. */
record LimitedFuture<T>(Future<T> work, TimeLimit limit, TimeLimiter limiter) implements Future<T> {

    /** A cancel runs the callbacks that the application has put on the future. */
    private static final Aborts CANCELS = new Aborts("future-cancel");

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Step step = limit.step();
        Clock clock = limit.clock();
        long timesOutAt = clock.nanoTime() + unit.toNanos(timeout);
        // A write that starts during the wait lengthens the step, so ask again.
        do {
            try {
                return work.get(Math.min(step.remainingNanos(), timesOutAt - clock.nanoTime()), NANOSECONDS);
            } catch (ExecutionException failed) {
                throw new ExecutionException(limit.explain(Objects.requireNonNullElse(failed.getCause(), failed)));
            } catch (TimeoutException waited) {
                if (timesOutAt - clock.nanoTime() <= 0) {
                    throw waited;
                }
            }
        } while (step.remainingNanos() > 0);
        if (limiter.getTimeLimiterConfig().shouldCancelRunningFuture()) {
            // A caller's deadline interrupts no application code: that happens when the application asked for it.
            clock.arm(timesOutAt, () -> CANCELS.execute(() -> work.cancel(true)));
        }
        throw new ExecutionException(limit.expired());
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        return work.get();
    }

    @Override
    public boolean cancel(boolean interrupt) {
        return work.cancel(interrupt);
    }

    @Override
    public boolean isCancelled() {
        return work.isCancelled();
    }

    @Override
    public boolean isDone() {
        return work.isDone();
    }
}
