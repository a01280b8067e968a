package io.github.deadline.internal.integration.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.ThreadScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.SchedulingAwareRunnable;

/**
 * Runs each task under the budget of the thread that submitted it. A late task still runs, because it may have a future
 * or a latch that only it can complete; its first read may then be refused.
 */
final class CarryingTaskDecorator implements TaskDecorator {

    private final String executor;
    private final TaskDecorator own;

    /** {@code own} is the application's decorator. */
    CarryingTaskDecorator(String executor, TaskDecorator own) {
        this.executor = executor;
        this.own = own;
    }

    /** Hides the budget from {@code own}, which may capture every thread-local value. */
    static Runnable decorateWithoutBudget(TaskDecorator own, Runnable task) {
        try (DeadlineScope scope = ThreadScope.open(null)) {
            return own.decorate(task);
        }
    }

    @Override
    public Runnable decorate(Runnable task) {
        Budget budget = ThreadScope.current();
        if (budget == null || (task instanceof SchedulingAwareRunnable aware && aware.isLongLived())) {
            return decorateWithoutBudget(own, task);
        }
        RequestTask followed = RequestTask.submit(budget);
        Runnable decorated;
        try (DeadlineScope scope = ThreadScope.open(followed.budget())) {
            decorated = own.decorate(task);
        }
        Runnable run = () -> {
            try (DeadlineScope scope = followed.startOn(executor)) {
                decorated.run();
            }
        };
        Carried carried = new Carried(run, task, followed);
        return decorated instanceof Future<?> future ? new CarriedFuture<>(carried, future) : carried;
    }

    /** Gives a task to an executor that takes no decorator. */
    void execute(Runnable task, Executor target) {
        Runnable carried = decorate(Objects.requireNonNull(task));
        try {
            target.execute(carried);
        } catch (RejectedExecutionException rejected) {
            dropped(List.of(carried));
            throw rejected;
        }
    }

    /** The task that was submitted for one that is in a queue. */
    static Runnable original(Runnable queued) {
        Carried carried = carriedIn(queued);
        return carried == null ? queued : carried.task();
    }

    /** Notes that the {@code queued} tasks will not run, and returns them as they were submitted. */
    static List<Runnable> dropped(List<Runnable> queued) {
        List<Runnable> tasks = new ArrayList<>();
        for (Runnable task : queued) {
            Carried carried = carriedIn(task);
            if (carried != null) {
                carried.followed().end();
            }
            tasks.add(original(task));
        }
        return tasks;
    }

    private static @Nullable Carried carriedIn(Runnable queued) {
        if (queued instanceof CarriedFuture<?> future) {
            return future.carried();
        }
        return queued instanceof Carried carried ? carried : null;
    }

    private record Carried(Runnable body, Runnable task, RequestTask followed) implements Runnable {

        @Override
        public void run() {
            body.run();
        }
    }

    /** Stays a future, since rejection handlers and {@code purge()} look for one to cancel or remove. */
    private record CarriedFuture<T>(Carried carried, Future<T> future) implements Runnable, Future<T> {

        @Override
        public void run() {
            carried.run();
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return future.cancel(mayInterruptIfRunning);
        }

        @Override
        public boolean isCancelled() {
            return future.isCancelled();
        }

        @Override
        public boolean isDone() {
            return future.isDone();
        }

        @Override
        public @Nullable T get() throws InterruptedException, ExecutionException {
            return future.get();
        }

        @Override
        public @Nullable T get(long timeout, TimeUnit unit)
                throws InterruptedException, ExecutionException, TimeoutException {
            return future.get(timeout, unit);
        }
    }
}
