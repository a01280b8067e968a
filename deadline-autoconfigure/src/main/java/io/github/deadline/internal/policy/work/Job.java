package io.github.deadline.internal.policy.work;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Origin;

/** Work outside any request. {@code route} is its name in reports, from a bounded set. */
public record Job(String route) implements Origin {

    /** The budget of one run, which has {@code nanos} from now. */
    public Budget begin(BudgetRuntime runtime, long nanos) {
        return runtime.jobBudget(this, nanos);
    }
}
