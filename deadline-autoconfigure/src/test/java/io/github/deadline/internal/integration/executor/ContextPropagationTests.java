package io.github.deadline.internal.integration.executor;

import static io.github.deadline.internal.integration.executor.Hops.NO_DEADLINE;
import static io.github.deadline.internal.integration.executor.Hops.millisLeft;
import static io.github.deadline.internal.integration.executor.Hops.millisLeftOn;
import static io.github.deadline.internal.integration.executor.Hops.request;
import static io.github.deadline.internal.integration.executor.Hops.under;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.micrometer.context.ContextExecutorService;
import io.micrometer.context.ContextSnapshotFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

class ContextPropagationTests {

    private final Hops hops = new Hops();
    private final ExecutorService thread = Executors.newSingleThreadExecutor();

    @AfterEach
    void restore() {
        Hooks.disableAutomaticContextPropagation();
        thread.shutdown();
    }

    @Test
    void anExecutorWrappedByMicrometerCarriesTheDeadline() {
        hops.app().run(context -> {
            ExecutorService wrapped = ContextExecutorService.wrap(
                    thread, ContextSnapshotFactory.builder().build());

            assertThat(under(request(context, 300), () -> millisLeftOn(wrapped)).get())
                    .isEqualTo(300);
            assertThat(millisLeftOn(thread).get()).isEqualTo(NO_DEADLINE);
        });
    }

    @Test
    void automaticPropagationTakesTheBudgetFromReactorsContextToASchedulersThread() {
        Hooks.enableAutomaticContextPropagation();
        hops.app().run(context -> {
            Scheduler scheduler = Schedulers.fromExecutorService(thread);
            Context budget = Context.of(ReactiveBudgets.KEY, request(context, 300));

            assertThat(Mono.fromCallable(Hops::millisLeft)
                            .subscribeOn(scheduler)
                            .contextWrite(budget)
                            .block())
                    .isEqualTo(300);
            assertThat(Mono.delay(Duration.ofMillis(1))
                            .publishOn(scheduler)
                            .map(tick -> millisLeft())
                            .contextWrite(budget)
                            .block())
                    .isEqualTo(300);
            assertThat(millisLeftOn(thread).get()).isEqualTo(NO_DEADLINE);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPeriodicTaskThatARequestStartedLetsGoOfItsDeadline(boolean enabledBeforeStartUp) {
        Schedulers.resetOnScheduleHook(PeriodicReactorTasks.class.getName());
        if (enabledBeforeStartUp) {
            Hooks.enableAutomaticContextPropagation();
        }
        hops.app().run(context -> {
            Hooks.enableAutomaticContextPropagation();
            CompletableFuture<List<Long>> ticks = new CompletableFuture<>();
            under(
                    request(context, 300),
                    () -> Flux.interval(Duration.ofMillis(2))
                            .map(tick -> millisLeft())
                            .take(3)
                            .collectList()
                            .subscribe(ticks::complete));

            assertThat(ticks.get()).containsExactly(300L, NO_DEADLINE, NO_DEADLINE);
        });
    }
}
