package io.github.deadline.internal.policy.outbound;

import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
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

    /** For a retry that belongs to no application, and so has no keys to keep. */
    public static RetryScopes withoutKeys() {
        return new RetryScopes(new Application());
    }

    /** For one retried call under the {@code current} budget, or null if the call is to be left alone. */
    public @Nullable Retries begin(@Nullable Budget current) {
        Retries vetoed = Retries.enclosing(current);
        Budget keyed = vetoed == null ? forKeys(current) : null;
        return keyed == null ? vetoed : Retries.of(keyed, false);
    }

    /** The same, under the thread's budget. */
    public @Nullable Retries begin() {
        return begin(ThreadScope.current());
    }

    /** The {@code current} budget, or one with no deadline if there is none and keys need one to be kept in. */
    public @Nullable Budget budget(@Nullable Budget current) {
        return current != null ? current : forKeys(null);
    }

    /** Null unless the starter supplies keys. */
    private @Nullable Budget forKeys(@Nullable Budget current) {
        Outbound outbound = application.find(Outbound.class);
        if (outbound == null || !outbound.dependencies().suppliesKeys()) {
            return null;
        }
        return current != null ? current : outbound.runtime().jobBudget(Nanos.UNLIMITED);
    }
}
