package io.github.deadline.internal.integration.executor;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Work that leaves an unsafe handler's thread, or overlaps it, must leave a sign. */
class HandOverTests {

    private static final StepRules READ = StepRules.of(Phase.SQL);

    @ParameterizedTest
    @ValueSource(strings = {"scheduler", "single", "fixed", "common"})
    void workOnAThreadThatIsNotFollowedCountsAsAWrite(String name) {
        new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(DeadlineAutoConfiguration.class, DeadlineExecutorAutoConfiguration.class))
                .withBean("scheduler", ThreadPoolTaskScheduler.class)
                .withBean(
                        "single",
                        ExecutorService.class,
                        Executors::newSingleThreadScheduledExecutor,
                        bean -> bean.setDestroyMethodName("shutdown"))
                .withBean(
                        "fixed",
                        ExecutorService.class,
                        () -> new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {},
                        bean -> bean.setDestroyMethodName("shutdown"))
                .run(context -> {
                    Executor executor =
                            name.equals("common") ? ForkJoinPool.commonPool() : context.getBean(name, Executor.class);
                    // Its thread exists from now on, so that its creation gives nothing away.
                    CompletableFuture.runAsync(() -> {}, executor::execute).join();
                    await().until(() -> ForkJoinPool.commonPool().getActiveThreadCount() == 0);
                    Budget post = begun(context.getBean(BudgetRuntime.class));

                    under(post, () -> CompletableFuture.runAsync(() -> pause(300), executor::execute))
                            .join();

                    assertThat(post.request().lookForReasonToFinish()).isEqualTo(FinishReason.UNFOLLOWED_THREAD);
                    post.request().finish();
                });
    }

    /** The first is Boot's for virtual threads. The second takes no proxy, so its tasks cannot be counted. */
    @ParameterizedTest
    @CsvSource({"simple, false, false", "simple, true, true", "final, false, true"})
    void workThatIsScheduledForLaterCountsAsAWrite(String name, boolean schedules, boolean counts) {
        new Hops()
                .app()
                .withBean(
                        TaskScheduler.class,
                        () -> name.equals("simple")
                                ? new SimpleAsyncTaskScheduler()
                                : new ExecutorHabitsTests.FinalScheduler())
                .run(context -> {
                    TaskScheduler scheduler = context.getBean(TaskScheduler.class);
                    Instant later = Instant.now().plusSeconds(600);
                    scheduler.schedule(() -> {}, later).cancel(false);
                    Budget post = begun(context.getBean(BudgetRuntime.class));
                    if (schedules) {
                        under(post, () -> scheduler.schedule(() -> {}, later)).cancel(false);
                    }

                    assertThat(post.request().lookForReasonToFinish() == FinishReason.UNFOLLOWED_THREAD)
                            .isEqualTo(counts);
                    assertThat(context.getBean(CoverageReport.class).beans().values().stream()
                                    .anyMatch(bean -> bean.level() == Coverage.Level.NOT_COVERED))
                            .isEqualTo(name.equals("final"));
                    assertThat(!(scheduler instanceof SimpleAsyncTaskScheduler simple) || !simple.isThrottleActive())
                            .isTrue();
                    post.request().finish();
                });
    }

    @Test
    void aCallThatEndsOnAnotherThreadDoesNotAccountForWhatTheHandlerDidMeanwhile() throws Exception {
        FakeClock clock = new FakeClock();
        Budget post = begun(TestBudgets.runtime(clock));
        Step call = post.begin(READ);
        clock.advanceMillis(200);
        CompletableFuture.runAsync(call::end, task -> new Thread(task).start()).get();

        assertThat(post.request().hasChangedNothing()).isFalse();
    }

    @Test
    void aTaskIsNotCutWhileItsHandlerWaitsForWhatMayBeAVendor() throws Exception {
        FakeClock clock = new FakeClock();
        Budget post = begun(TestBudgets.runtime(clock));
        FutureTask<Boolean> cut = new FutureTask<>(under(
                post,
                () -> Deadlines.carry(() -> {
                    Step read = post.begin(READ);
                    read.onExpiry(() -> {});
                    clock.advanceMillis(60_000);
                    return read.end();
                })));
        new Thread(cut).start();

        assertThat(cut.get()).isFalse();
    }

    private static Budget begun(BudgetRuntime runtime) {
        Budget post = TestBudgets.post(runtime, 10_000);
        post.request().handler().threadArrives();
        post.request().handler().begin(true);
        return post;
    }

    private static void pause(long millis) {
        await().pollInSameThread().pollDelay(Duration.ofMillis(millis)).until(() -> true);
    }
}
