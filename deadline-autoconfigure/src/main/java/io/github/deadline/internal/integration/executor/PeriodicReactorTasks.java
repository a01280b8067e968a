package io.github.deadline.internal.integration.executor;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.publisher.Hooks;
import reactor.core.scheduler.Schedulers;

/**
 * Reactor's automatic propagation captures the budget when a task is scheduled, so a periodic task that a request
 * happened to start would keep it for good. A hook is not told which tasks are periodic; it sees them run again.
 */
public final class PeriodicReactorTasks {

    private PeriodicReactorTasks() {}

    /** Process-wide, like the propagation itself. Safe to repeat. */
    public static void install() {
        Schedulers.onScheduleHook(PeriodicReactorTasks.class.getName(), PeriodicReactorTasks::releaseOnRepeat);
    }

    private static Runnable releaseOnRepeat(Runnable task) {
        Budget budget = ThreadScope.current();
        if (budget == null || !Hooks.isAutomaticContextPropagationEnabled()) {
            return task;
        }
        AtomicBoolean ran = new AtomicBoolean();
        return () -> {
            if (ran.getAndSet(true)) {
                BudgetAccessor.withhold(budget, task);
            } else {
                task.run();
            }
        };
    }
}
