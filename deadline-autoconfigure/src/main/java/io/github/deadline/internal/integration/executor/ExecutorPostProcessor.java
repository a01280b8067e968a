package io.github.deadline.internal.integration.executor;

import static io.github.deadline.internal.budget.Coverage.Kind.EXECUTOR;
import static java.util.Objects.requireNonNullElse;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import java.util.List;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Adds to the decorator of each of Spring's executors, so that the bean keeps its class and identity. A decorator bean
 * would miss hand-made executors, and on Boot 3.5 would switch off the application's own.
 */
public final class ExecutorPostProcessor implements BeanPostProcessor, Ordered {

    /** The executors that take a decorator. None of them has a getter, and they share no interface for the setter. */
    private static final List<Class<?>> DECORATED = List.of(
            ThreadPoolTaskExecutor.class,
            SimpleAsyncTaskExecutor.class,
            ConcurrentTaskExecutor.class,
            TaskExecutorAdapter.class,
            ThreadPoolTaskScheduler.class);

    private static final PrivateField DECORATOR = PrivateField.TASK_DECORATOR;
    private static final PrivateField ADAPTED = PrivateField.ADAPTED_EXECUTOR;

    private static final TaskDecorator NONE = task -> task;

    private static final Coverage FOREIGN = Coverage.notCovered(
            EXECUTOR,
            "It takes no TaskDecorator, so only @Async methods and MVC's Callables keep their deadline on it",
            "Use a ThreadPoolTaskExecutor, or submit through Deadlines.carrying(executor)");

    private static final Coverage SEES_TASKS = Coverage.notCovered(
            EXECUTOR,
            "Its queue sorts tasks, or the application's own code handles them, so they cannot be wrapped",
            "Wrap each task's body in Deadlines.carry(...)");

    private final Supplier<BudgetRuntime> runtime;
    private final Switches switches;

    public ExecutorPostProcessor(Supplier<BudgetRuntime> runtime, Switches switches) {
        this.switches = switches;
        this.runtime = runtime;
    }

    /** Before anything hides the executor behind a proxy. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if ((bean instanceof Executor || bean instanceof TaskScheduler) && UntouchableBeans.include(bean)) {
            return bean;
        }
        if (bean instanceof TaskScheduler || bean instanceof ScheduledExecutorService) {
            if (switches.covers("executors", beanName)) {
                keepBudgetsOut(bean, beanName);
            }
        } else if (bean instanceof Executor executor) {
            return coverOrCount(executor, beanName);
        }
        return bean;
    }

    /** The tasks of a pool that cannot be covered are counted, since any of them may write for a request. */
    private Executor coverOrCount(Executor executor, String beanName) {
        boolean admitted = switches.admits("executors", beanName, EXECUTOR);
        Executor bean = admitted ? requireNonNullElse(standInFor(executor, beanName), executor) : executor;
        Coverage coverage = admitted ? cover(bean, beanName) : null;
        if (coverage != null) {
            runtime.get().report(beanName, coverage);
        }
        if (coverage == null || coverage.level() != Coverage.Level.ENFORCED) {
            if (bean instanceof ThreadPoolTaskExecutor pool) {
                runtime.get()
                        .reportUnfollowed(
                                beanName, () -> pool.getThreadPoolExecutor().getTaskCount());
            } else if (adaptedBy(bean) instanceof ThreadPoolExecutor pool) {
                runtime.get().reportUnfollowed(beanName, pool::getTaskCount);
            }
        }
        return bean;
    }

    /** For the JDK's executors. Null where the application's own code would be handed a wrapped task. */
    private static @Nullable Executor standInFor(Executor executor, String beanName) {
        CarryingTaskDecorator decorator = new CarryingTaskDecorator(beanName, NONE);
        if (executor instanceof ThreadPoolExecutor pool) {
            return isPlain(pool) ? new CarryingThreadPool(pool, decorator) : null;
        }
        return executor instanceof ExecutorService service && HandOverPostProcessor.isHiddenInJdk(service)
                ? new CarryingExecutorService(service, decorator)
                : null;
    }

    /** A scheduler decorates a periodic task once, so a request that happened to start it would bind it for good. */
    private void keepBudgetsOut(Object scheduler, String beanName) {
        if (isDecorated(scheduler) && !DECORATOR.isIn(scheduler.getClass())) {
            switches.report(
                    beanName,
                    DECORATOR.gap(
                            EXECUTOR,
                            Coverage.Level.NOT_COVERED,
                            "its decorator may bind a periodic task to a request's budget"));
        }
        TaskDecorator own = isDecorated(scheduler) ? DECORATOR.read(scheduler, TaskDecorator.class) : null;
        if (own != null) {
            decorate(scheduler, task -> CarryingTaskDecorator.decorateWithoutBudget(own, task));
        }
    }

    private static Coverage cover(Executor executor, String beanName) {
        if (!isDecorated(executor)) {
            boolean carrying = executor.getClass().getNestHost() == Deadlines.class
                    // It runs each task on the thread that has the budget.
                    || executor.getClass() == SyncTaskExecutor.class
                    || executor instanceof CarryingThreadPool
                    || executor instanceof CarryingExecutorService;
            return carrying ? Coverage.enforced(EXECUTOR) : FOREIGN;
        }
        if (executor instanceof TaskExecutorAdapter && !ADAPTED.exists()) {
            return ADAPTED.gap(EXECUTOR, Coverage.Level.NOT_COVERED, "its tasks run with no deadline");
        }
        if (seesTasks(executor)) {
            return SEES_TASKS;
        }
        if (!DECORATOR.isIn(executor.getClass())) {
            return DECORATOR.gap(EXECUTOR, Coverage.Level.NOT_COVERED, "its tasks run with no deadline");
        }
        TaskDecorator own = requireNonNullElse(DECORATOR.read(executor, TaskDecorator.class), NONE);
        if (!(own instanceof CarryingTaskDecorator)) {
            decorate(executor, new CarryingTaskDecorator(beanName, own));
            if (executor instanceof ThreadPoolTaskExecutor spring) {
                unwrapRejected(spring.getThreadPoolExecutor());
            }
        }
        return Coverage.enforced(EXECUTOR);
    }

    private static void unwrapRejected(ThreadPoolExecutor pool) {
        if (!isJdks(pool.getRejectedExecutionHandler())) {
            pool.setRejectedExecutionHandler(CarryingTaskDecorator.unwrappingFor(pool.getRejectedExecutionHandler()));
        }
    }

    /** Whether a wrapped task would reach code that may cast it. */
    private static boolean seesTasks(@Nullable Executor executor) {
        if (executor instanceof ThreadPoolTaskExecutor spring) {
            return sortsTasks(spring.getThreadPoolExecutor());
        }
        if (executor instanceof ThreadPoolExecutor pool) {
            return !(pool instanceof CarryingThreadPool) && !isPlain(pool);
        }
        return executor != null && seesTasks(adaptedBy(executor));
    }

    private static @Nullable Executor adaptedBy(Executor executor) {
        if (executor instanceof ConcurrentTaskExecutor adapter) {
            return adapter.getConcurrentExecutor();
        }
        return executor instanceof TaskExecutorAdapter ? ADAPTED.read(executor, Executor.class) : null;
    }

    private static boolean isPlain(ThreadPoolExecutor pool) {
        return Stream.of(pool, pool.getQueue(), pool.getRejectedExecutionHandler())
                        .allMatch(ExecutorPostProcessor::isJdks)
                && !sortsTasks(pool);
    }

    private static boolean isJdks(Object part) {
        return part.getClass().getPackageName().equals("java.util.concurrent");
    }

    private static boolean sortsTasks(ThreadPoolExecutor pool) {
        return pool.getQueue() instanceof PriorityBlockingQueue || pool.getQueue() instanceof DelayQueue;
    }

    private static boolean isDecorated(Object executor) {
        return DECORATED.stream().anyMatch(type -> type.isInstance(executor));
    }

    private static void decorate(Object executor, TaskDecorator decorator) {
        if (executor instanceof ConcurrentTaskExecutor adapter) {
            // The only setter that does more than keep the value.
            adapter.setTaskDecorator(decorator);
        } else {
            DECORATOR.write(executor, decorator);
        }
    }
}
