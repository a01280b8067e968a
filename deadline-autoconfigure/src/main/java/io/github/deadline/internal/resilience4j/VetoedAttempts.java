package io.github.deadline.internal.resilience4j;

import io.github.deadline.internal.retry.Retries;
import io.github.resilience4j.core.functions.Either;
import io.github.resilience4j.retry.MaxRetriesExceeded;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The decisions of one retried call. Resilience4j announces a retry as it decides on it, so the veto is asked first,
 * and Resilience4j only hears of the failures that it lets through.
 */
final class VetoedAttempts<T> implements Retry.AsyncContext<T> {

    private static final long STOP = -1;

    private final BoundedRetry retry;
    private final RetryConfig config;
    private final Retry.AsyncContext<T> stock;
    private final Function<@Nullable Throwable, @Nullable Retries> finder;

    private @Nullable Retries retries;
    private int failures;
    private boolean vetoed;

    /** {@code finder} gives the veto for a failure, or null while none applies. */
    VetoedAttempts(
            BoundedRetry retry, Retry.AsyncContext<T> stock, Function<@Nullable Throwable, @Nullable Retries> finder) {
        this.retry = retry;
        this.config = retry.getRetryConfig();
        this.stock = stock;
        this.finder = finder;
    }

    @Override
    public long onError(Throwable thrown) {
        boolean wrapped = thrown instanceof CompletionException || thrown instanceof ExecutionException;
        Throwable failure = wrapped ? Objects.requireNonNullElse(thrown.getCause(), thrown) : thrown;
        if (vetoed) {
            return STOP;
        }
        if (!config.getExceptionPredicate().test(failure)) {
            return stock.onError(thrown);
        }
        return decide(Either.left(failure), failure, () -> stock.onError(thrown));
    }

    @Override
    public long onResult(T result) {
        Predicate<T> unwanted = config.getResultPredicate();
        if (vetoed || unwanted == null || !unwanted.test(result)) {
            return STOP;
        }
        return decide(Either.right(result), null, () -> stock.onResult(result));
    }

    @Override
    public void onComplete() {
        if (!vetoed) {
            stock.onComplete();
        } else if (config.isFailAfterMaxAttempts()) {
            throw MaxRetriesExceededException.createMaxRetriesExceededException(retry);
        }
    }

    private long decide(Either<Throwable, T> outcome, @Nullable Throwable failure, LongSupplier stockDecision) {
        failures++;
        retries = retries != null ? retries : finder.apply(failure);
        if (retries == null) {
            return stockDecision.getAsLong();
        }
        if (failures >= config.getMaxAttempts()) {
            retries.exhausted();
            return stockDecision.getAsLong();
        }
        long millis = config.<T>getIntervalBiFunction().apply(failures, outcome);
        if (millis >= 0 && retries.permit(TimeUnit.MILLISECONDS.toNanos(millis))) {
            // A random back-off is drawn again there, but only this one is known to fit.
            return stockDecision.getAsLong() < 0 ? STOP : millis;
        }
        vetoed = true;
        retry.recordVetoed(failures, failure != null ? failure : new MaxRetriesExceeded("The retry was vetoed"));
        return STOP;
    }
}
