package io.github.deadline.internal.integration.feign;

import static feign.Request.HttpMethod.GET;
import static java.util.Objects.requireNonNull;

import feign.Request;
import feign.RetryableException;
import feign.Retryer;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Applies the veto to a Feign {@link Retryer}, which decides and sleeps in one call. */
final class FeignRetryer implements Retryer {

    /** By name, because later releases of Feign moved the class. */
    private static final Set<String> STOCK = Set.of("feign.Retryer$Default", "feign.DefaultRetryer");

    private static final double STOCK_GROWTH = 1.5;

    /** Its time to retry is long past, so a stock retryer counts it and does not sleep. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // It never leaves this class.
    private static final RetryableException OVERDUE =
            new RetryableException(0, "", GET, 0L, Request.create(GET, "", Map.of(), null, null, null));

    private final Retryer own;
    private final @Nullable Retries retries;

    /** A second copy of a stock retryer. It shows whether the first is about to give up. */
    private @Nullable Retryer rehearsal;

    private long attempt;

    FeignRetryer(Retryer own, @Nullable Retries retries) {
        this.own = own;
        this.retries = retries;
    }

    static @Nullable Coverage probe() {
        return PrivateField.probe(
                Coverage.Kind.RETRY,
                Coverage.Level.PARTIAL,
                "a retry is judged only after its delay",
                PrivateField.FEIGN_PERIOD,
                PrivateField.FEIGN_MAX_PERIOD);
    }

    /** Feign calls this once for each call, on its thread. */
    @Override
    public Retryer clone() {
        return new FeignRetryer(own.clone(), Retries.beside());
    }

    @Override
    public void continueOrPropagate(RetryableException failure) {
        if (retries == null) {
            own.continueOrPropagate(failure);
        } else if (STOCK.contains(own.getClass().getName()) && probe() == null) {
            judgeBeforeSleep(retries, failure);
        } else {
            judgeAfterSleep(retries, failure);
        }
    }

    /** How long the stock retryer is about to sleep follows from its fields. */
    private void judgeBeforeSleep(Retries retries, RetryableException failure) {
        attempt++;
        Long notBefore = failure.retryAfter();
        long millis = notBefore != null
                ? Math.max(0, notBefore - System.currentTimeMillis())
                : (long) (field(PrivateField.FEIGN_PERIOD) * Math.pow(STOCK_GROWTH, (double) attempt));
        if (isLast()) {
            retries.exhausted();
        } else if (!retries.permit(
                TimeUnit.MILLISECONDS.toNanos(Math.min(millis, field(PrivateField.FEIGN_MAX_PERIOD))))) {
            throw failure;
        }
        own.continueOrPropagate(failure);
    }

    private boolean isLast() {
        if (rehearsal == null) {
            rehearsal = own.clone();
        }
        try {
            rehearsal.continueOrPropagate(OVERDUE);
            return false;
        } catch (RetryableException last) {
            return true;
        }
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

    private long field(PrivateField field) {
        return requireNonNull(field.read(own, Number.class)).longValue();
    }
}
