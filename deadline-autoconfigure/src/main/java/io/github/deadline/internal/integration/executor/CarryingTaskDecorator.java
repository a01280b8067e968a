package io.github.deadline.internal.integration.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.instrument.BeanProxies;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.aopalliance.intercept.MethodInterceptor;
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
        Carried carried = new Carried(run, task, decorated, followed);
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
        return carried == null ? queued : carried.task;
    }

    /** Notes that the {@code queued} tasks will not run, and returns them as they were submitted. */
    static List<Runnable> dropped(List<Runnable> queued) {
        List<Runnable> tasks = new ArrayList<>();
        for (Runnable task : queued) {
            Carried carried = carriedIn(task);
            if (carried != null) {
                carried.followed.end();
            }
            tasks.add(original(task));
        }
        return tasks;
    }

    /** Gives {@code own} the task that it would get on stock Boot. */
    static RejectedExecutionHandler unwrappingFor(RejectedExecutionHandler own) {
        if (!BeanProxies.canSubclass(own)) {
            return (task, pool) -> reject(own, task, pool);
        }
        // The application may cast the pool's handler to its class.
        return (RejectedExecutionHandler) BeanProxies.of(own, (MethodInterceptor) call -> {
            if (!call.getMethod().getName().equals("rejectedExecution")) {
                return call.proceed();
            }
            reject(own, (Runnable) call.getArguments()[0], (ThreadPoolExecutor) call.getArguments()[1]);
            return null;
        });
    }

    /** A handler that does not throw may have queued or saved the task, which is then not followed. */
    private static void reject(RejectedExecutionHandler own, Runnable task, ThreadPoolExecutor pool) {
        Carried carried = carriedIn(task);
        if (carried == null) {
            own.rejectedExecution(task, pool);
            return;
        }
        try {
            own.rejectedExecution(carried.decorated, pool);
            boolean over = own instanceof ThreadPoolExecutor.CallerRunsPolicy
                    || (carried.decorated instanceof Future<?> future && future.isDone());
            if (!over) {
                try (DeadlineScope scope = ThreadScope.open(carried.followed.budget())) {
                    Deadlines.declareEffect();
                }
            }
        } finally {
            carried.followed.end();
        }
    }

    private static @Nullable Carried carriedIn(Runnable queued) {
        if (queued instanceof CarriedFuture<?> future) {
            return future.carried;
        }
        return queued instanceof Carried carried ? carried : null;
    }

    /** Not a record: Spring's executor hashes it, which must not reach the application's task and its entities. */
    private static final class Carried implements Runnable {

        private final Runnable body;
        private final Runnable task;
        private final Runnable decorated;
        private final RequestTask followed;

        Carried(Runnable body, Runnable task, Runnable decorated, RequestTask followed) {
            this.body = body;
            this.task = task;
            this.decorated = decorated;
            this.followed = followed;
        }

        @Override
        public void run() {
            body.run();
        }
    }

    /** Stays a future, since {@code purge()} and {@code afterExecute} look for one. */
    private static final class CarriedFuture<T> implements Runnable, Future<T> {

        private final Carried carried;
        private final Future<T> future;

        CarriedFuture(Carried carried, Future<T> future) {
            this.carried = carried;
            this.future = future;
        }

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
