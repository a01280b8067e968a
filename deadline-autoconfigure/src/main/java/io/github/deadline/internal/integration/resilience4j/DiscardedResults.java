package io.github.deadline.internal.integration.resilience4j;

import io.github.resilience4j.retry.MaxRetriesExceeded;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/**
 * Gives {@code consumeResultBeforeRetryAttempt} the results that a blocking retry discards, and no other.
 *
 * <p>A blocking retry is decided by Resilience4j's asynchronous context, which does not sleep. In 2.2 that one hands
 * the consumer only the last result, which the caller is about to get, while the blocking one hands it all the others.
 */
final class DiscardedResults<T> implements Retry.AsyncContext<T> {

    private final BoundedRetry retry;
    private final RetryConfig config;
    private final Retry.AsyncContext<T> stock;
    private final BiConsumer<Integer, T> consumer;
    private int attempts;
    private boolean exhausted;

    private DiscardedResults(BoundedRetry retry, Retry.AsyncContext<T> stock, BiConsumer<Integer, T> consumer) {
        this.retry = retry;
        this.config = retry.getRetryConfig();
        this.stock = stock;
        this.consumer = consumer;
    }

    /** {@code stock}, corrected if this version of Resilience4j needs it. */
    static <T> Retry.AsyncContext<T> around(BoundedRetry retry, Retry.AsyncContext<T> stock) {
        BiConsumer<Integer, T> consumer = retry.getRetryConfig().getConsumeResultBeforeRetryAttempt();
        return consumer == null || Library.CONSUMES_BEFORE_RETRY
                ? stock
                : new DiscardedResults<>(retry, stock, consumer);
    }

    @Override
    public long onResult(T result) {
        if (++attempts >= config.getMaxAttempts()
                && config.<T>getResultPredicate().test(result)) {
            // The stock context must not see this one, so the failure is counted here.
            exhausted = true;
            retry.recordVetoed(attempts, new MaxRetriesExceeded("No attempt gave a wanted result"));
            return -1;
        }
        long millis = stock.onResult(result);
        if (millis >= 0) {
            consumer.accept(attempts, result);
        }
        return millis;
    }

    @Override
    public long onError(Throwable failure) {
        attempts++;
        return stock.onError(failure);
    }

    @Override
    public void onComplete() {
        if (!exhausted) {
            stock.onComplete();
        } else if (config.isFailAfterMaxAttempts()) {
            throw MaxRetriesExceededException.createMaxRetriesExceededException(retry);
        }
    }

    /** Tries the library out once, since a repackaged jar does not tell its version. */
    private static final class Library {

        static final boolean CONSUMES_BEFORE_RETRY = consumesBeforeRetry();

        private static boolean consumesBeforeRetry() {
            AtomicBoolean consumed = new AtomicBoolean();
            RetryConfig config = RetryConfig.custom()
                    .retryOnResult(result -> true)
                    .consumeResultBeforeRetryAttempt((attempt, result) -> consumed.set(true))
                    .build();
            Retry.of("probe", config).asyncContext().onResult("unwanted");
            return consumed.get();
        }
    }
}
