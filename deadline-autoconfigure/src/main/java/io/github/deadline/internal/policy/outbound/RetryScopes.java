package io.github.deadline.internal.policy.outbound;

import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * What an application's own retry is put under. A deadline brings the veto. Without one the retry is left alone, unless
 * the starter supplies idempotency keys: a write must keep its key whether or not anyone is in a hurry.
 */
public final class RetryScopes {

    private final Application application;

    public RetryScopes(Application application) {
        this.application = application;
    }

    /** For one retried call under the {@code current} budget, or null if the call is to be left alone. */
    public @Nullable Retries begin(@Nullable Budget current) {
        Retries vetoed = Retries.enclosing(current);
        Outbound keying = vetoed == null ? keying() : null;
        return keying == null ? vetoed : Retries.keepingKeys(orJob(current, keying));
    }

    /** The {@code current} budget, or one with no deadline if there is none and keys need one to be kept in. */
    public @Nullable Budget budget(@Nullable Budget current) {
        Outbound keying = keying();
        return keying == null ? current : orJob(current, keying);
    }

    private @Nullable Outbound keying() {
        Outbound outbound = application.find(Outbound.class);
        return outbound != null && outbound.dependencies().suppliesKeys() ? outbound : null;
    }

    private static Budget orJob(@Nullable Budget current, Outbound outbound) {
        return current != null ? current : outbound.runtime().jobBudget(Nanos.UNLIMITED);
    }
}
