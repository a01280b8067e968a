package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.policy.retry.Retries;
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
    private int attempt = 1;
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
        if (vetoed) {
            return STOP;
        }
        boolean wrapped = thrown instanceof CompletionException || thrown instanceof ExecutionException;
        Throwable failure = wrapped ? Objects.requireNonNullElse(thrown.getCause(), thrown) : thrown;
        Retries veto = veto(failure);
        return veto != null && config.getExceptionPredicate().test(failure)
                ? decide(veto, Either.left(failure), () -> stock.onError(thrown))
                : counted(stock.onError(thrown));
    }

    @Override
    public long onResult(T result) {
        Predicate<T> unwanted = config.getResultPredicate();
        if (vetoed || unwanted == null) {
            return STOP;
        }
        Retries veto = veto(null);
        if (veto == null) {
            return counted(stock.onResult(result));
        }
        return unwanted.test(result) ? decide(veto, Either.right(result), () -> stock.onResult(result)) : STOP;
    }

    @Override
    public void onComplete() {
        if (!vetoed) {
            stock.onComplete();
        } else if (config.isFailAfterMaxAttempts()) {
            throw MaxRetriesExceededException.createMaxRetriesExceededException(retry);
        }
    }

    private @Nullable Retries veto(@Nullable Throwable failure) {
        if (retries == null) {
            retries = finder.apply(failure);
        }
        return retries;
    }

    private long decide(Retries veto, Either<Throwable, T> outcome, LongSupplier stockDecision) {
        if (attempt >= config.getMaxAttempts()) {
            veto.exhausted();
            return stockDecision.getAsLong();
        }
        long millis = config.<T>getIntervalBiFunction().apply(attempt, outcome);
        if (millis >= 0 && veto.permit(TimeUnit.MILLISECONDS.toNanos(millis))) {
            // A random back-off is drawn again there, but only this one is known to fit.
            return counted(stockDecision.getAsLong() < 0 ? STOP : millis);
        }
        vetoed = true;
        retry.recordVetoed(
                attempt, outcome.isLeft() ? outcome.getLeft() : new MaxRetriesExceeded("The retry was vetoed"));
        return STOP;
    }

    private long counted(long backOffMillis) {
        if (backOffMillis >= 0) {
            attempt++;
        }
        return backOffMillis;
    }
}
