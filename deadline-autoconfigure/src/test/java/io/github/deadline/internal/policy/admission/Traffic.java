package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.budget.Origin;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** One route of a {@link Simulation}, and how its requests use the pool. Times are in milliseconds. */
final class Traffic implements Origin {

    final ToDoubleFunction<Random> queryMillis;

    /** 0 for no deadline. */
    final long budgetMillis;

    int borrows = 1;
    double pauseMillis;
    boolean nested;
    int attempts = 1;

    private final String route;
    private int weight = 1;
    private boolean safe = true;

    Traffic(String route, ToDoubleFunction<Random> queryMillis, long budgetMillis) {
        this.route = route;
        this.queryMillis = queryMillis;
        this.budgetMillis = budgetMillis;
    }

    Traffic(String route, double queryMillis, long budgetMillis) {
        this(route, random -> queryMillis * (0.95 + random.nextDouble() / 10), budgetMillis);
    }

    Traffic borrowing(int borrows, double pauseMillis) {
        this.borrows = borrows;
        this.pauseMillis = pauseMillis;
        return this;
    }

    /** After its query, each request runs another on a second connection, as {@code REQUIRES_NEW} does. */
    Traffic nesting() {
        borrows = 2;
        nested = true;
        return this;
    }

    Traffic posting() {
        safe = false;
        return this;
    }

    Traffic trying(int attempts) {
        this.attempts = attempts;
        return this;
    }

    Traffic weighing(int weight) {
        this.weight = weight;
        return this;
    }

    @Override
    public boolean isSafe() {
        return safe;
    }

    @Override
    public String route() {
        return route;
    }

    /** Under load, budgets mostly come in a header. */
    @Override
    public boolean isBudgetFromCaller() {
        return true;
    }

    @Override
    public int weight() {
        return weight;
    }
}
