package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.support.instrument.Interrupter;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A wait for a permit. Resilience4j takes no limit for one call, but gives up when it is interrupted. */
final class PermitWait {

    private PermitWait() {}

    /** The step, or null if the deadline has passed. That is then reported. */
    static @Nullable Step begin(Budget budget, StepRules rules) {
        try {
            return budget.begin(rules);
        } catch (DeadlineExceededException late) {
            return null;
        }
    }

    /** Runs {@code acquire} until {@code step} is due, and returns whether it got its permit. */
    static boolean await(Step step, BooleanSupplier acquire) {
        Interrupter caller = new Interrupter();
        step.onExpiry(caller::interrupt);
        boolean permitted;
        try {
            permitted = acquire.getAsBoolean();
        } finally {
            step.end();
            caller.leave();
        }
        if (!permitted && step.isCut()) {
            step.expired(null);
        }
        return permitted;
    }
}
