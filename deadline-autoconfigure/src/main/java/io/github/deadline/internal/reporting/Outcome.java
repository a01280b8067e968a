package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;

/** How a request ended. Each has exactly one outcome, so the counts add up to the requests. */
enum Outcome {
    ANSWERED,
    /** The answer began after the deadline. */
    ANSWERED_LATE,
    /** A fallback answered for an expiry or an open breaker. */
    DEGRADED,
    /** A 5xx that no budget caused. */
    FAILED,
    EXPIRED_ON_ARRIVAL,
    TIMED_OUT_QUEUED,
    TIMED_OUT_RUNNING,
    SHED,
    BREAKER_OPEN,
    /** The caller hung up before the answer. Only Reactor Netty notices. */
    CALLER_LEFT;

    private final String label = EffectiveSettings.label(this);

    static Outcome of(RequestState request, int status) {
        if (status < 400) {
            return request.setbacks().wentWithout() ? DEGRADED : answered(request);
        }
        if (status == Events.CALLER_LEFT) {
            return CALLER_LEFT;
        }
        // The application's own handler may answer an expiry with a 408 or a 429.
        DeadlineExceededException expiry = request.lastExpiry();
        boolean breakerOpen = request.setbacks().openBreaker() != null;
        if (expiry != null && request.isAbandoned()) {
            // A dependency's own breaker turns its call away as a refusal.
            boolean byBreaker = expiry.isRefusal() && expiry.phase() == Phase.HTTP && breakerOpen;
            return byBreaker
                    ? BREAKER_OPEN
                    : of(expiry, request.timeSpent().behind(expiry).phase());
        }
        if (status < 500) {
            return answered(request);
        }
        return breakerOpen ? BREAKER_OPEN : FAILED;
    }

    private static Outcome answered(RequestState request) {
        return request.setbacks().isLate() ? ANSWERED_LATE : ANSWERED;
    }

    private static Outcome of(DeadlineExceededException expiry, Phase blamed) {
        if (expiry.isRefusal()) {
            return SHED;
        }
        return switch (blamed) {
            case ARRIVAL -> expiry.phase() == Phase.ARRIVAL ? EXPIRED_ON_ARRIVAL : TIMED_OUT_QUEUED;
            case EXECUTOR, POOL, BULKHEAD, RATE_LIMITER -> TIMED_OUT_QUEUED;
            case HANDLER, SQL, HTTP, RETRY, TIME_LIMITER -> TIMED_OUT_RUNNING;
        };
    }

    /** Whether the caller got an answer of the application's, however late or poor. */
    boolean isAnswer() {
        return this == ANSWERED || this == ANSWERED_LATE || this == DEGRADED;
    }

    String label() {
        return label;
    }
}
