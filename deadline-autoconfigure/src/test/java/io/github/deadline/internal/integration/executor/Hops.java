package io.github.deadline.internal.integration.executor;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** An application on a fake clock, and what it reported. */
final class Hops implements Events {

    static final long NO_DEADLINE = -1;

    final FakeClock clock = new FakeClock();
    final List<String> waits = new CopyOnWriteArrayList<>();
    final List<DeadlineExceededException> expiries = new CopyOnWriteArrayList<>();

    /** Boot's executor has one thread, so that a test can jam it and knows which thread comes next. */
    ApplicationContextRunner app() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DeadlineAutoConfiguration.class,
                        DeadlineExecutorAutoConfiguration.class,
                        TaskExecutionAutoConfiguration.class))
                .withPropertyValues("spring.task.execution.pool.core-size=1")
                .withBean(FakeClock.class, () -> clock)
                .withBean(Hops.class, () -> this);
    }

    static Budget request(ApplicationContext context, long millis) {
        return TestBudgets.get(context.getBean(BudgetRuntime.class), millis);
    }

    static <T> T under(Budget budget, Callable<T> work) throws Exception {
        try (DeadlineScope scope = ThreadScope.open(budget)) {
            return work.call();
        }
    }

    static long millisLeft() {
        return Deadlines.current().map(left -> left.remaining().toMillis()).orElse(NO_DEADLINE);
    }

    static CompletableFuture<Long> millisLeftOn(Executor executor) {
        return CompletableFuture.supplyAsync(Hops::millisLeft, executor);
    }

    /** Occupies a thread until the result is completed. */
    static CompletableFuture<Void> jam(Executor executor) {
        CompletableFuture<Void> release = new CompletableFuture<Void>().orTimeout(60, TimeUnit.SECONDS);
        CompletableFuture<Void> running = new CompletableFuture<>();
        executor.execute(() -> {
            running.complete(null);
            release.join();
        });
        running.join();
        return release;
    }

    @Override
    public void executorWaited(String executor, RequestState request, long waitNanos) {
        waits.add(executor + " " + Duration.ofNanos(waitNanos).toMillis());
    }

    @Override
    public void expired(RequestState request, DeadlineExceededException expiry) {
        expiries.add(expiry);
    }
}
