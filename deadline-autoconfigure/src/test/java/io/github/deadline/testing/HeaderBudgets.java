package io.github.deadline.testing;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Origin;

/** Budgets whose length a caller chose. */
public final class HeaderBudgets {

    private HeaderBudgets() {}

    /** The caller's header is shorter than the configured budget. */
    public static Budget fromCaller(BudgetRuntime runtime, long millis) {
        return TestBudgets.request(runtime, new Caller("GET /test", true, true), millis);
    }

    private record Caller(String route, boolean isSafe, boolean isBudgetFromCaller) implements Origin {}
}
