package io.github.deadline.internal.integration.executor;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import org.jspecify.annotations.Nullable;

/** Carries a result past a cache that must not keep it. It is checked, so that no cache error handler takes it. */
final class Withheld extends Exception {

    private static final long serialVersionUID = 1L;

    private final transient @Nullable Object value;

    Withheld(@Nullable Object value) {
        super("The value was computed after an expiry, and is not cached", null, false, false);
        this.value = value;
    }

    /** Whether a load that has just ended under {@code budget} may have fallen back on a default. */
    static boolean applies(@Nullable Budget budget) {
        if (budget == null) {
            return false;
        }
        RequestState request = budget.request();
        request.endedSharedWork();
        return request.lastExpiry() != null || request.isStopped();
    }

    @Nullable
    Object value() {
        return value;
    }
}
