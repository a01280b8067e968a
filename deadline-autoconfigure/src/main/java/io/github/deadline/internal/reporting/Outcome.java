package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Request;

/** How a request ended. Each has exactly one outcome, so the counts add up to the requests. */
enum Outcome {
    ANSWERED,
    /** A 5xx that no budget caused. */
    FAILED,
    EXPIRED_ON_ARRIVAL,
    TIMED_OUT_QUEUED,
    TIMED_OUT_RUNNING,
    SHED,
    BREAKER_OPEN;

    private final String label = EffectiveSettings.label(this);

    static Outcome of(Request request, int status) {
        DeadlineExceededException expiry = request.lastExpiry();
        if (status < 500) {
            return ANSWERED;
        }
        if (expiry != null && request.isAbandoned()) {
            return of(expiry);
        }
        return request.wasBreakerRejected() ? BREAKER_OPEN : FAILED;
    }

    private static Outcome of(DeadlineExceededException expiry) {
        if (expiry.isRefusal()) {
            return SHED;
        }
        return switch (expiry.phase()) {
            case ARRIVAL -> EXPIRED_ON_ARRIVAL;
            case EXECUTOR, POOL, BULKHEAD, RATE_LIMITER -> TIMED_OUT_QUEUED;
            case HANDLER, SQL, HTTP, RETRY, TIME_LIMITER -> TIMED_OUT_RUNNING;
        };
    }

    String label() {
        return label;
    }
}
