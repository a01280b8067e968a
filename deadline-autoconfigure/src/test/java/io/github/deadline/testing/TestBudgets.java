package io.github.deadline.testing;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Modes;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;

/** Budgets as an inbound filter would open them. */
public final class TestBudgets {

    private TestBudgets() {}

    /** The default settings: a reserve of 5 ms and no write grace. */
    public static BudgetRuntime runtime(Clock clock) {
        return BudgetRuntime.withDefaults(clock, new Events() {});
    }

    /** With {@code write-grace: 2s}. */
    public static BudgetRuntime withGrace(Clock clock, Events events) {
        BudgetRuntime defaults = runtime(clock);
        return new BudgetRuntime(clock, events, defaults.modes(), defaults.reserveNanos(), 2_000 * Nanos.MILLISECOND);
    }

    public static BudgetRuntime observing(Clock clock) {
        BudgetRuntime defaults = runtime(clock);
        return new BudgetRuntime(
                clock, defaults.events(), Modes.everywhere(false), defaults.reserveNanos(), defaults.graceNanos());
    }

    public static Budget get(BudgetRuntime runtime, long millis) {
        return request(runtime, new TestOrigin("GET /test", true), millis);
    }

    public static Budget post(BudgetRuntime runtime, long millis) {
        return request(runtime, new TestOrigin("POST /test", false), millis);
    }

    public static Budget request(BudgetRuntime runtime, Origin origin, long millis) {
        RequestState request = new RequestState(runtime, origin, runtime.clock().nanoTime());
        return Budget.ofRequest(request, millis * Nanos.MILLISECOND, Nanos.UNLIMITED);
    }

    private record TestOrigin(String route, boolean isSafe) implements Origin {}
}
