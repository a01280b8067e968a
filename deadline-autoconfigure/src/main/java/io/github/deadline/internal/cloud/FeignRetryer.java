package io.github.deadline.internal.cloud;

import static java.util.Objects.requireNonNull;

import feign.RetryableException;
import feign.Retryer;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.outbound.RetryScopes;
import io.github.deadline.internal.retry.Retries;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;

/** Applies the veto to a Feign {@link Retryer}, which decides and sleeps in one call. */
final class FeignRetryer implements Retryer {

    /** By name, because later releases of Feign moved the class. */
    private static final Set<String> STOCK = Set.of("feign.Retryer$Default", "feign.DefaultRetryer");

    private static final double STOCK_GROWTH = 1.5;

    private final Retryer own;
    private final @Nullable Retries retries;

    FeignRetryer(Retryer own, @Nullable Retries retries) {
        this.own = own;
        this.retries = retries;
    }

    /** Feign calls this once for each call, on its thread. */
    @Override
    public Retryer clone() {
        return new FeignRetryer(own.clone(), RetryScopes.beside(ThreadScope.current()));
    }

    @Override
    public void continueOrPropagate(RetryableException failure) {
        if (retries == null) {
            own.continueOrPropagate(failure);
        } else if (STOCK.contains(own.getClass().getName())) {
            judgeBeforeSleep(retries, failure);
        } else {
            judgeAfterSleep(retries, failure);
        }
    }

    /** What the stock retryer is about to do follows from its fields. */
    private void judgeBeforeSleep(Retries retries, RetryableException failure) {
        long attempt = field("attempt");
        Long notBefore = failure.retryAfter();
        long millis = notBefore != null
                ? Math.max(0, notBefore - System.currentTimeMillis())
                : (long) (field("period") * Math.pow(STOCK_GROWTH, (double) attempt));
        if (attempt >= field("maxAttempts")) {
            retries.exhausted();
        } else if (!retries.permit(TimeUnit.MILLISECONDS.toNanos(Math.min(millis, field("maxPeriod"))))) {
            throw failure;
        }
        own.continueOrPropagate(failure);
    }

    private void judgeAfterSleep(Retries retries, RetryableException failure) {
        try {
            own.continueOrPropagate(failure);
        } catch (RuntimeException last) {
            retries.exhausted();
            throw last;
        }
        if (!retries.permit(0)) {
            throw failure;
        }
    }

    private long field(String name) {
        return ((Number) requireNonNull(new DirectFieldAccessor(own).getPropertyValue(name))).longValue();
    }
}
