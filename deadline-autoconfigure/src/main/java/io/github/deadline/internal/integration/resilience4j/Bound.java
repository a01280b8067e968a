package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.resilience4j.core.EventProcessor;
import io.github.resilience4j.core.EventPublisher;
import org.jspecify.annotations.Nullable;

/** Marks a registry or an instance that is already under the budget. */
public interface Bound {

    /** {@code budget} if it can cut work. Otherwise null, and the call goes to Resilience4j untouched. */
    static @Nullable Budget enforced(@Nullable Budget budget) {
        return budget != null && budget.isEnforced() ? budget : null;
    }

    /** Tells an instance's listeners of a decision that the starter took for it. */
    @SuppressWarnings("unchecked") // A publisher takes the events of its own module.
    static void publish(EventPublisher<?> publisher, Object event) {
        if (publisher instanceof EventProcessor<?> processor) {
            ((EventProcessor<Object>) processor).processEvent(event);
        }
    }
}
