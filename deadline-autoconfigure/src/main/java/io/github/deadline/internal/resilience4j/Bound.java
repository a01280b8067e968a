package io.github.deadline.internal.resilience4j;

import io.github.deadline.internal.budget.Budget;
import org.jspecify.annotations.Nullable;

/** Marks a registry or an instance that is already under the budget. */
public interface Bound {

    /** {@code budget} if it can cut work. Otherwise null, and the call goes to Resilience4j untouched. */
    static @Nullable Budget enforced(@Nullable Budget budget) {
        return budget != null && budget.isEnforced() ? budget : null;
    }
}
