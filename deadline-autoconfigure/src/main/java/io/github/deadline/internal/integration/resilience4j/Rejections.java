package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.ThreadScope;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Links a rejection to the expiry behind it. Fallbacks expect Resilience4j's own exception, which takes no cause and is
 * often made outside the starter, so the link is the request's latest expiry in the same phase.
 */
final class Rejections implements Expiries.Remote {

    private final Class<? extends Throwable> type;
    private final Phase phase;
    private final Map<Throwable, DeadlineExceededException> remembered =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Rejections(Class<? extends Throwable> type, Phase phase) {
        this.type = type;
        this.phase = phase;
    }

    static Rejections recognise(Class<? extends Throwable> type, Phase phase) {
        Rejections rejections = new Rejections(type, phase);
        Expiries.recogniseLocal(rejections);
        return rejections;
    }

    /** Makes the link now, for a failure that goes on to threads that have no budget. */
    void remember(Throwable failure, @Nullable Budget budget) {
        DeadlineExceededException expiry =
                budget == null ? null : budget.request().lastExpiry();
        if (type.isInstance(failure) && expiry != null && expiry.phase() == phase) {
            remembered.putIfAbsent(failure, expiry);
        }
    }

    @Override
    public @Nullable DeadlineExceededException read(Throwable failure) {
        if (!type.isInstance(failure)) {
            return null;
        }
        remember(failure, ThreadScope.current());
        return remembered.get(failure);
    }
}
