package io.github.deadline.internal.integration.executor;

import static io.github.deadline.internal.integration.executor.Hops.jam;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Ways of using executors that work on stock Boot, which is what a flag of false runs. */
@SuppressWarnings("FutureReturnValueIgnored")
class ExecutorHabitsTests {

    private static final Duration SOON = Duration.ofSeconds(20);

    private final Job job = new Job();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskIsNeverHashed(boolean starter) {
        app(starter).run(context -> {
            submitInRequest(context, context.getBean(Executor.class));

            assertThat(job.done).succeedsWithin(SOON);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSortingQueueBehindAnAdapterGetsTheTaskItself(boolean starter) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new PriorityBlockingQueue<>());
        Executor adapter = new TaskExecutorAdapter(pool);
        app(starter).withBean(Executor.class, () -> adapter).run(context -> {
            CompletableFuture<Void> jam = jam(pool);
            submitInRequest(context, adapter);
            jam.complete(null);

            assertThat(job.done).succeedsWithin(SOON);
        });
        pool.shutdown();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPoolsHookBehindAnAdapterGetsTheTaskItself(boolean starter) {
        CompletableFuture<Object> seen = new CompletableFuture<>();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
            @Override
            protected void beforeExecute(Thread thread, Runnable task) {
                seen.complete(task);
            }
        };
        Executor adapter = new ConcurrentTaskExecutor(pool);
        app(starter).withBean(Executor.class, () -> adapter).run(context -> submitInRequest(context, adapter));

        assertThat(seen).succeedsWithin(SOON).isSameAs(job);
        pool.shutdown();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRejectionHandlerGetsTheTaskItself(boolean starter) {
        List<Job> outbox = new ArrayList<>();
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setMaxPoolSize(1);
        executor.setQueueCapacity(0);
        executor.setRejectedExecutionHandler((task, pool) -> outbox.add((Job) task));
        app(starter).withBean(Executor.class, () -> executor).run(context -> {
            CompletableFuture<Void> jam = jam(executor);
            submitInRequest(context, executor);
            jam.complete(null);
        });

        assertThat(outbox).singleElement().isSameAs(job);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTestsSchedulerKeepsItsClassAndItsFields(boolean starter) {
        app(starter)
                .withBean(RecordingScheduler.class)
                .withBean(FinalScheduler.class)
                .run(context -> {
                    RecordingScheduler scheduler = context.getBean(RecordingScheduler.class);
                    scheduler.schedule(job, Instant.now());

                    assertThat(scheduler.scheduled).isOne();
                    assertThat(context.getBean(FinalScheduler.class)).isExactlyInstanceOf(FinalScheduler.class);
                });
    }

    private static ApplicationContextRunner app(boolean starter) {
        return new Hops().app().withPropertyValues("deadline.enabled=" + starter);
    }

    private void submitInRequest(ApplicationContext context, Executor executor) {
        BudgetRuntime runtime = context.getBeanProvider(BudgetRuntime.class).getIfAvailable();
        try (var request = ThreadScope.open(runtime == null ? null : TestBudgets.post(runtime, 60_000))) {
            executor.execute(job);
        }
    }

    private static final class Job implements Runnable, Comparable<Job> {

        private final CompletableFuture<Void> done = new CompletableFuture<>();

        @Override
        public void run() {
            done.complete(null);
        }

        @Override
        public int compareTo(Job other) {
            return 0;
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        /** As that of a task whose entities refer to each other. */
        @Override
        public int hashCode() {
            throw new StackOverflowError();
        }
    }

    @SuppressWarnings("serial")
    static class RecordingScheduler extends ThreadPoolTaskScheduler {

        int scheduled;

        @Override
        public ScheduledFuture<?> schedule(Runnable task, Instant time) {
            scheduled++;
            return null;
        }
    }

    @SuppressWarnings("serial")
    static final class FinalScheduler extends ThreadPoolTaskScheduler {}
}
