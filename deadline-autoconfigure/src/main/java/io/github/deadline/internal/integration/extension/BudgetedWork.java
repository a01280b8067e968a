package io.github.deadline.internal.integration.extension;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Work;
import java.util.concurrent.Executor;

/** A budget as the integration that is called {@code name} sees it. */
record BudgetedWork(String name, Budget budget, Dependencies dependencies, Executor aborts) implements Work {

    private static final StepRules UPKEEP = StepRules.of(Phase.HTTP).withCut(StepRules.Cut.NEVER);

    @Override
    public boolean hasDeadline() {
        return budget.grantedNanos() != Nanos.UNLIMITED || budget.isOfRunningRequest();
    }

    @Override
    public Wait read(String dependency) {
        return call(dependency, false);
    }

    @Override
    public Wait write(String dependency) {
        return call(dependency, true);
    }

    @Override
    public Wait upkeep(String dependency) {
        StepRules rules = UPKEEP.withPhaseName(name)
                .withDependency(dependencies.service(dependency).name());
        return new UpkeepWait(budget.beginAnyway(rules));
    }

    @Override
    public DeadlineScope enter() {
        return ThreadScope.open(budget);
    }

    private Wait call(String dependency, boolean writes) {
        return new DependencyWait(
                Call.over(name, budget, dependencies.service(dependency), writes)
                        .attempt(),
                aborts);
    }
}
