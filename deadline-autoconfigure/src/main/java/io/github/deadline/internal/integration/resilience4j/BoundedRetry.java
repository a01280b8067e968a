package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.resilience4j.core.functions.CheckedSupplier;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.event.RetryOnErrorEvent;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A retry that asks the veto before each further attempt. A vetoed call counts as failed, with or without a retry. */
public final class BoundedRetry implements Retry, Bound {

    private final Retry retry;
    private final RetryScopes scopes;
    private final LongAdder vetoedAtOnce;
    private final LongAdder vetoedAfterRetry;

    /** The veto of the one call that this instance serves, if it was made for one. */
    private final @Nullable Retries retries;

    /** One that belongs to no application, and so does nothing where there is no deadline. */
    public BoundedRetry(Retry retry) {
        this(retry, RetryScopes.withoutKeys());
    }

    BoundedRetry(Retry retry, RetryScopes scopes) {
        this(retry, scopes, new LongAdder(), new LongAdder(), null);
    }

    private BoundedRetry(
            Retry retry,
            RetryScopes scopes,
            LongAdder vetoedAtOnce,
            LongAdder vetoedAfterRetry,
            @Nullable Retries retries) {
        this.retry = retry;
        this.scopes = scopes;
        this.vetoedAtOnce = vetoedAtOnce;
        this.vetoedAfterRetry = vetoedAfterRetry;
        this.retries = retries;
    }

    RetryScopes scopes() {
        return scopes;
    }

    /** The same retry, for one call whose attempts run under the budget of {@code retries}. */
    Retry forCall(Retries retries) {
        return new BoundedRetry(retry, scopes, vetoedAtOnce, vetoedAfterRetry, retries);
    }

    @Override
    public <T> Context<T> context() {
        Budget budget = ThreadScope.current();
        // On a thread with no budget, no enclosing scope would clear up after an Error.
        Retries call = budget == null ? null : scopes.begin(budget);
        if (budget == null || call == null) {
            return retry.context();
        }
        AsyncContext<T> stock = DiscardedResults.around(this, retry.asyncContext());
        return new BlockingAttempts<>(new VetoedAttempts<>(this, stock, failure -> call), budget, call.budget());
    }

    @Override
    public <T> T executeCheckedSupplier(CheckedSupplier<T> work) throws Throwable {
        try (DeadlineScope scope = enclose()) {
            return Retry.super.executeCheckedSupplier(work);
        }
    }

    @Override
    public <T> T executeCallable(Callable<T> work) throws Exception {
        try (DeadlineScope scope = enclose()) {
            return Retry.super.executeCallable(work);
        }
    }

    @Override
    public <T> T executeSupplier(Supplier<T> work) {
        try (DeadlineScope scope = enclose()) {
            return Retry.super.executeSupplier(work);
        }
    }

    @Override
    public void executeRunnable(Runnable work) {
        try (DeadlineScope scope = enclose()) {
            Retry.super.executeRunnable(work);
        }
    }

    private DeadlineScope enclose() {
        return ThreadScope.open(scopes.budget(ThreadScope.current()));
    }

    @Override
    public <T> AsyncContext<T> asyncContext() {
        Retries call = retries != null ? retries : Retries.beside();
        return new VetoedAttempts<>(this, retry.asyncContext(), call != null ? failure -> call : Retries::after);
    }

    @Override
    public <T> Supplier<CompletionStage<T>> decorateCompletionStage(
            ScheduledExecutorService scheduler, Supplier<CompletionStage<T>> work) {
        return () -> executeCompletionStage(scheduler, work);
    }

    @Override
    public <T> CompletionStage<T> executeCompletionStage(
            ScheduledExecutorService scheduler, Supplier<CompletionStage<T>> work) {
        Retries call = scopes.begin();
        if (call == null) {
            return retry.executeCompletionStage(scheduler, work);
        }
        Supplier<CompletionStage<T>> attempt = () -> {
            try (DeadlineScope scope = call.enter()) {
                return work.get();
            }
        };
        return Retry.decorateCompletionStage(forCall(call), scheduler, attempt).get();
    }

    void recordVetoed(int attempts, Throwable failure) {
        (attempts == 1 ? vetoedAtOnce : vetoedAfterRetry).increment();
        Bound.publish(retry.getEventPublisher(), new RetryOnErrorEvent(getName(), attempts, failure));
    }

    @Override
    public Metrics getMetrics() {
        Metrics stock = retry.getMetrics();
        return new Metrics() {
            @Override
            public long getNumberOfSuccessfulCallsWithoutRetryAttempt() {
                return stock.getNumberOfSuccessfulCallsWithoutRetryAttempt();
            }

            @Override
            public long getNumberOfSuccessfulCallsWithRetryAttempt() {
                return stock.getNumberOfSuccessfulCallsWithRetryAttempt();
            }

            @Override
            public long getNumberOfFailedCallsWithoutRetryAttempt() {
                return stock.getNumberOfFailedCallsWithoutRetryAttempt() + vetoedAtOnce.sum();
            }

            @Override
            public long getNumberOfFailedCallsWithRetryAttempt() {
                return stock.getNumberOfFailedCallsWithRetryAttempt() + vetoedAfterRetry.sum();
            }

            @Override
            public long getNumberOfTotalCalls() {
                return stock.getNumberOfTotalCalls() + vetoedAtOnce.sum() + vetoedAfterRetry.sum();
            }
        };
    }

    @Override
    public String getName() {
        return retry.getName();
    }

    @Override
    public RetryConfig getRetryConfig() {
        return retry.getRetryConfig();
    }

    @Override
    public Map<String, String> getTags() {
        return retry.getTags();
    }

    @Override
    public EventPublisher getEventPublisher() {
        return retry.getEventPublisher();
    }
}
