package io.github.deadline.internal.integration.executor;

import static io.github.deadline.internal.integration.executor.Hops.NO_DEADLINE;
import static io.github.deadline.internal.integration.executor.Hops.jam;
import static io.github.deadline.internal.integration.executor.Hops.millisLeft;
import static io.github.deadline.internal.integration.executor.Hops.millisLeftOn;
import static io.github.deadline.internal.integration.executor.Hops.request;
import static io.github.deadline.internal.integration.executor.Hops.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

class AsyncMethodsTests {

    private final Hops hops = new Hops();
    private final ApplicationContextRunner app = hops.app().withUserConfiguration(Worker.class);

    @Test
    void anAwaitedMethodInheritsWhatTheQueueLeftAndItsWaitIsMeasuredOnce() {
        app.run(context -> {
            CompletableFuture<Void> jam = jam(context.getBean(Executor.class));
            Budget budget = request(context, 300);
            Future<Long> left = under(budget, context.getBean(Worker.class)::awaited);
            hops.clock.advanceMillis(100);
            jam.complete(null);

            assertThat(left.get()).isEqualTo(200);
            assertThat(hops.waits).containsExactly("applicationTaskExecutor 100");
            assertThat(budget.request().describeTime()).isEqualTo("executor 100 ms");
            assertThat(hops.clock.pendingAlarms()).isZero();
        });
    }

    @Test
    void itInheritsOnAnExecutorThatCarriesNothingAndLeavesTheThreadClean() {
        app.withBean("taskExecutor", ExecutorService.class, () -> new ForkJoinPool(1))
                .run(context -> {
                    assertThat(under(request(context, 300), context.getBean(Worker.class)::awaited)
                                    .get())
                            .isEqualTo(300);
                    assertThat(millisLeftOn(context.getBean(Executor.class)).get())
                            .isEqualTo(NO_DEADLINE);
                    assertThat(hops.waits).containsExactly("@Async 0");
                });
    }

    @Test
    void aCompletableFutureFailsAtTheDeadlineWhileTheExecutorIsStillJammed() {
        app.run(context -> {
            Worker worker = context.getBean(Worker.class);
            Executor executor = context.getBean(Executor.class);
            CompletableFuture<Void> jam = jam(executor);
            Future<Long> result = under(request(context, 300), worker::awaited);
            hops.clock.advanceMillis(300);

            assertDropped(result);
            assertThat(hops.expiries.get(0)).hasMessageContaining("(executor 300 ms)");
            jam.complete(null);
            millisLeftOn(executor).get();
            assertThat(worker.runs()).isZero();
            assertThat(hops.expiries).hasSize(1);
        });
    }

    @Test
    void aPlainFutureFailsAtItsTurn() {
        app.run(context -> {
            Worker worker = context.getBean(Worker.class);
            CompletableFuture<Void> jam = jam(context.getBean(Executor.class));
            Future<Long> result = under(request(context, 300), worker::plain);
            hops.clock.advanceMillis(300);
            jam.complete(null);

            assertDropped(result);
            assertThat(worker.runs()).isZero();
        });
    }

    @Test
    void aCallAfterTheDeadlineStillRunsSinceItMayBeAWrite() {
        app.run(context -> {
            Worker worker = context.getBean(Worker.class);

            under(request(context, 0), worker::awaited).get();

            assertThat(worker.runs()).isOne();
            assertThat(hops.expiries).isEmpty();
        });
    }

    @Test
    void nothingIsDroppedOnceTheRequestHasWrittenOrFinished() {
        app.run(context -> {
            Worker worker = context.getBean(Worker.class);
            CompletableFuture<Void> jam = jam(context.getBean(Executor.class));
            Budget wrote = request(context, 300);
            Budget finished = request(context, 300);
            Future<Long> secondWrite = under(wrote, worker::awaited);
            Future<Long> forgotten = under(finished, worker::awaited);
            wrote.request().writes().declare();
            finished.request().finish();
            hops.clock.advanceMillis(10_000);
            jam.complete(null);

            assertThat(secondWrite.get()).isZero();
            assertThat(forgotten.get()).isEqualTo(NO_DEADLINE);
            assertThat(hops.expiries).isEmpty();
        });
    }

    @Test
    void observeModeDropsNothing() {
        app.withPropertyValues("deadline.mode=observe")
                .run(context -> assertThat(under(request(context, 0), context.getBean(Worker.class)::awaited)
                                .get())
                        .isEqualTo(NO_DEADLINE));
    }

    @Test
    void aVoidMethodHasNoDeadlineEvenFromAnExpiredRequestWithContextPropagation() {
        app.withBean(ContextPropagatingTaskDecorator.class).run(context -> {
            CompletableFuture<Long> left = new CompletableFuture<>();
            long callersAfterwards = under(request(context, 0), () -> {
                context.getBean(Worker.class).forgotten(left);
                return millisLeft();
            });

            assertThat(left.get()).isEqualTo(NO_DEADLINE);
            assertThat(callersAfterwards).isZero();
        });
    }

    private static void assertDropped(Future<?> result) {
        assertThatThrownBy(result::get)
                .cause()
                .isInstanceOfSatisfying(
                        DeadlineExceededException.class,
                        expiry -> assertThat(expiry.phase()).isEqualTo(Phase.EXECUTOR));
    }

    @EnableAsync
    static class Worker {

        private final AtomicInteger runs = new AtomicInteger();

        @Async
        CompletableFuture<Long> awaited() {
            runs.incrementAndGet();
            return CompletableFuture.completedFuture(millisLeft());
        }

        @Async
        Future<Long> plain() {
            return awaited();
        }

        @Async
        void forgotten(CompletableFuture<Long> left) {
            left.complete(millisLeft());
        }

        int runs() {
            return runs.get();
        }
    }
}
