package io.github.deadline.internal.integration.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.micrometer.context.ThreadLocalAccessor;
import org.jspecify.annotations.Nullable;

/** Lets Micrometer's context propagation move the budget between threads, and to and from Reactor's context. */
public final class BudgetAccessor implements ThreadLocalAccessor<Budget> {

    private static final ThreadLocal<@Nullable Budget> WITHHELD = new ThreadLocal<>();

    /** Runs {@code task} without {@code budget}, even if a snapshot around it or inside it holds that. */
    static void withhold(Budget budget, Runnable task) {
        WITHHELD.set(budget);
        try (DeadlineScope scope = ThreadScope.open(null)) {
            task.run();
        } finally {
            WITHHELD.remove();
        }
    }

    /** The key in Reactor's context, spelt out because Reactor may be absent. */
    @Override
    public Object key() {
        return Budget.class;
    }

    @Override
    public @Nullable Budget getValue() {
        return ThreadScope.current();
    }

    @Override
    public void setValue(Budget budget) {
        ThreadScope.set(budget.equals(WITHHELD.get()) ? null : budget);
    }

    @Override
    public void setValue() {
        ThreadScope.set(null);
    }
}
