package io.github.deadline.internal.policy.work;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.CallStacks;
import io.github.deadline.internal.budget.RequestState;
import org.jspecify.annotations.Nullable;

/** Work that one request does for everyone, such as making a lazy bean or loading a cache. No deadline ends it. */
public final class SharedWork {

    private SharedWork() {}

    /** A request that makes a lazy bean does so for everyone. After this call, each one checks its own stack. */
    public static void beanIsBeingMade() {
        CallStacks.beanIsBeingMade();
    }

    /** Ends a load under {@code budget}. True if it may have fallen back on a default, which must not be kept. */
    public static boolean endLoad(@Nullable Budget budget) {
        if (budget == null) {
            return false;
        }
        RequestState request = budget.request();
        request.endedSharedWork();
        return request.lastExpiry() != null || request.isStopped();
    }
}
