package io.github.deadline.internal.integration.executor;

import static io.github.deadline.internal.integration.executor.Hops.NO_DEADLINE;
import static io.github.deadline.internal.integration.executor.Hops.jam;
import static io.github.deadline.internal.integration.executor.Hops.millisLeft;
import static io.github.deadline.internal.integration.executor.Hops.millisLeftOn;
import static io.github.deadline.internal.integration.executor.Hops.request;
import static io.github.deadline.internal.integration.executor.Hops.under;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.reporting.CoverageReport;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ClassUtils;

class ExecutorBeansTests {

    private final Hops hops = new Hops();

    static Stream<Executor> springExecutors() {
        return Stream.of(
                new ThreadPoolTaskExecutor(),
                new SimpleAsyncTaskExecutor(),
                new ConcurrentTaskExecutor(ForkJoinPool.commonPool()),
                new TaskExecutorAdapter(ForkJoinPool.commonPool()));
    }

    @ParameterizedTest
    @MethodSource("springExecutors")
    void eachOfSpringsExecutorsCarriesTheDeadlineAndStaysTheSameObject(Executor executor) {
        hops.app().withBean("mine", Executor.class, () -> executor).run(context -> {
            assertThat(context.getBean("mine")).isSameAs(executor);
            assertThat(under(request(context, 300), () -> millisLeftOn(executor))
                            .get())
                    .isEqualTo(300);
            assertThat(context.getBean(CoverageReport.class).beans())
                    .containsEntry("mine", Coverage.enforced(Coverage.Kind.EXECUTOR));
        });
    }

    static Stream<ExecutorService> jdkExecutors() {
        return Stream.of(
                Executors.newSingleThreadExecutor(), Executors.newFixedThreadPool(1), Executors.newCachedThreadPool());
    }

    @ParameterizedTest
    @MethodSource("jdkExecutors")
    void aJdkExecutorCarriesTheDeadlineAndIsStillShutDown(ExecutorService executor) {
        hops.app()
                .withBean("mine", ExecutorService.class, () -> executor, bean -> bean.setDestroyMethodName("shutdown"))
                .run(context -> {
                    ExecutorService bean = context.getBean("mine", ExecutorService.class);
                    Budget budget = request(context, 300);

                    assertThat(under(budget, () -> millisLeftOn(bean)).get()).isEqualTo(300);
                    assertThat(under(budget, () -> bean.submit(Hops::millisLeft))
                                    .get())
                            .isEqualTo(300);
                    assertThat(millisLeftOn(bean).get()).isEqualTo(NO_DEADLINE);
                    assertThat(context.getBean(CoverageReport.class).gaps()).isEmpty();
                });
        assertThat(executor.isShutdown()).isTrue();
    }

    @Test
    void aThreadPoolKeepsItsClassItsFiguresAndTheIdentityOfItsTasks() {
        hops.app()
                .withBean("mine", ExecutorService.class, () -> Executors.newFixedThreadPool(1))
                .run(context -> {
                    ThreadPoolExecutor pool = context.getBean("mine", ThreadPoolExecutor.class);
                    CompletableFuture<Void> jam = jam(pool);
                    Runnable removed = () -> {};
                    Runnable left = () -> {};
                    Budget budget = request(context, 300);
                    under(budget, () -> {
                        pool.execute(removed);
                        pool.execute(left);
                        return null;
                    });

                    assertThat(pool.getQueue()).hasSize(2);
                    assertThat(pool.remove(removed)).isTrue();
                    assertThat(pool.shutdownNow()).containsExactly(left);
                    assertThat(budget.request().handler().hasTasks()).isFalse();
                    jam.complete(null);
                });
    }

    @Test
    void theStandInForAThreadPoolPassesOnEveryMethodOfItsClass() {
        assertThat(ThreadPoolExecutor.class.getDeclaredMethods())
                .filteredOn(method -> Modifier.isPublic(method.getModifiers()))
                .allMatch(method -> ClassUtils.getMostSpecificMethod(method, CarryingThreadPool.class)
                                .getDeclaringClass()
                        == CarryingThreadPool.class);
    }

    @Test
    void queueWaitIsChargedAndMeasuredAndNoDeadlineStaysOnTheThread() {
        hops.app().run(context -> {
            Executor executor = context.getBean(Executor.class);
            CompletableFuture<Void> jam = jam(executor);
            Future<Long> left = under(request(context, 300), () -> millisLeftOn(executor));
            hops.clock.advanceMillis(120);
            jam.complete(null);

            assertThat(left.get()).isEqualTo(180);
            assertThat(millisLeftOn(executor).get()).isEqualTo(NO_DEADLINE);
            assertThat(hops.waits).containsExactly("applicationTaskExecutor 120");
        });
    }

    @Test
    void leftOverWorkSurvivesAFinishedRequestButNotAnExpiredOne() {
        hops.app().run(context -> {
            Executor executor = context.getBean(Executor.class);
            CompletableFuture<Void> jam = jam(executor);
            Budget finished = request(context, 300);
            Budget expired = request(context, 300);
            Future<Long> survivor = under(finished, () -> millisLeftOn(executor));
            Future<Long> late = under(expired, () -> millisLeftOn(executor));
            finished.request().finish();
            hops.clock.advanceMillis(400);
            expired.request().abandon();
            expired.request().finish();
            jam.complete(null);

            assertThat(survivor.get()).isEqualTo(NO_DEADLINE);
            assertThat(late.get()).isZero();
        });
    }

    @Test
    void theApplicationsDecoratorKeepsWorking() {
        List<Long> seen = new CopyOnWriteArrayList<>();
        TaskDecorator own = task -> () -> {
            seen.add(millisLeft());
            task.run();
        };
        hops.app().withBean(TaskDecorator.class, () -> own).run(context -> {
            Executor executor = context.getBean(Executor.class);

            assertThat(under(request(context, 300), () -> millisLeftOn(executor))
                            .get())
                    .isEqualTo(300);
            assertThat(millisLeftOn(executor).get()).isEqualTo(NO_DEADLINE);
            assertThat(seen).containsExactly(300L, NO_DEADLINE);
        });
    }

    @Test
    void aRejectionHandlerCanStillCancelASubmittedTask() {
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setMaxPoolSize(1);
        executor.setQueueCapacity(0);
        executor.setRejectedExecutionHandler((task, pool) -> ((Future<?>) task).cancel(false));
        hops.app().withBean(Executor.class, () -> executor).run(context -> {
            CompletableFuture<Void> jam = jam(executor);

            assertThat(under(request(context, 300), () -> executor.submit(Hops::millisLeft)))
                    .isCancelled();
            jam.complete(null);
        });
    }

    @Test
    void aLongLivedTaskTakesNoDeadline() {
        CompletableFuture<Long> left = new CompletableFuture<>();
        Runnable listenerLoop = new SchedulingAwareRunnable() {
            @Override
            public boolean isLongLived() {
                return true;
            }

            @Override
            public void run() {
                left.complete(millisLeft());
            }
        };
        hops.app().withBean(ContextPropagatingTaskDecorator.class).run(context -> {
            under(request(context, 300), () -> {
                context.getBean(Executor.class).execute(listenerLoop);
                return null;
            });

            assertThat(left.get()).isEqualTo(NO_DEADLINE);
        });
    }

    @Test
    void aPeriodicTaskStartedByARequestTakesNoDeadlineEvenFromAContextPropagatingDecorator() {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setTaskDecorator(new ContextPropagatingTaskDecorator());
        BlockingQueue<Long> seen = new LinkedBlockingQueue<>();
        hops.app().withBean(ThreadPoolTaskScheduler.class, () -> scheduler).run(context -> {
            under(
                    request(context, 300),
                    () -> scheduler.scheduleAtFixedRate(() -> seen.add(millisLeft()), Duration.ofMillis(5)));

            assertThat(List.of(seen.take(), seen.take())).containsOnly(NO_DEADLINE);
        });
    }

    @Test
    void executorsThatCannotBeDecoratedAreLeftAloneAndReportedWithAFix() {
        ThreadPoolTaskExecutor sorting = new ThreadPoolTaskExecutor() {
            @Override
            protected BlockingQueue<Runnable> createQueue(int capacity) {
                return new PriorityBlockingQueue<>();
            }
        };
        hops.app()
                .withBean("sorting", Executor.class, () -> sorting)
                .withBean("plain", ExecutorService.class, () -> new ForkJoinPool(1))
                .withBean("wrapped", Executor.class, () -> Deadlines.carrying(ForkJoinPool.commonPool()))
                .run(context -> {
                    CoverageReport report = context.getBean(CoverageReport.class);
                    Budget budget = request(context, 300);

                    assertThat(report.gaps()).containsOnlyKeys("sorting", "plain");
                    assertThat(report.gaps().get("plain").fix()).contains("Deadlines.carrying");
                    assertThat(under(budget, () -> millisLeftOn(sorting)).get()).isEqualTo(NO_DEADLINE);
                    assertThat(under(budget, () -> millisLeftOn(context.getBean("wrapped", Executor.class)))
                                    .get())
                            .isEqualTo(300);
                });
    }
}
