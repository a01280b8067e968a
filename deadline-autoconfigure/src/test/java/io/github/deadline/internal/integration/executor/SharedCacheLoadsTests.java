package io.github.deadline.internal.integration.executor;

import static io.github.deadline.internal.integration.executor.Hops.NO_DEADLINE;
import static io.github.deadline.internal.integration.executor.Hops.millisLeft;
import static io.github.deadline.internal.integration.executor.Hops.millisLeftOn;
import static io.github.deadline.internal.integration.executor.Hops.request;
import static io.github.deadline.internal.integration.executor.Hops.under;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.WithDeadline;
import io.github.deadline.internal.integration.annotation.WithDeadlineAutoConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class SharedCacheLoadsTests {

    private final Hops hops = new Hops();
    private final ApplicationContextRunner app =
            hops.app().withUserConfiguration(Prices.class).withBean(ConcurrentMapCacheManager.class);

    @Test
    void anImpatientCallersLoadServesTheOthers() {
        app.run(context -> {
            Prices prices = context.getBean(Prices.class);
            CompletableFuture<Void> loading = new CompletableFuture<>();
            CompletableFuture<Void> loaded = new CompletableFuture<>();
            Runnable slowQuery = () -> {
                loading.complete(null);
                loaded.join();
                Deadlines.check();
            };
            Future<Integer> impatient =
                    start(new FutureTask<>(() -> under(request(context, 10), () -> prices.shared(slowQuery))));
            loading.get();
            Future<Integer> patient =
                    start(new FutureTask<>(() -> under(request(context, 5000), () -> prices.shared(slowQuery))));
            hops.clock.advanceMillis(500);
            loaded.complete(null);

            assertThat(impatient.get()).isEqualTo(1);
            assertThat(patient.get()).isEqualTo(1);
        });
    }

    @Test
    void onlyTheLoadLosesTheDeadline() {
        app.run(context -> under(request(context, 300), () -> {
            Prices prices = context.getBean(Prices.class);

            assertThat(prices.sharedOn(context.getBean(Executor.class))).isEqualTo(NO_DEADLINE);
            assertThat(prices.unshared()).isEqualTo(NO_DEADLINE);
            return assertThat(millisLeft()).isEqualTo(300);
        }));
    }

    @Test
    void aLoadKeepsTheBudgetThatItDeclares() {
        app.withConfiguration(AutoConfigurations.of(WithDeadlineAutoConfiguration.class))
                .run(context -> assertThat(under(request(context, 10), context.getBean(Prices.class)::limited))
                        .isEqualTo(2000));
    }

    @Test
    void aValueComputedAfterAnExpiryIsReturnedButNotKept() {
        app.run(context -> {
            Prices prices = context.getBean(Prices.class);
            List<Function<Supplier<String>, String>> methods = List.of(
                    prices::plain,
                    prices::synced,
                    load -> prices.future(load).join(),
                    load -> prices.mono(load).block(),
                    load -> prices.flux(load).blockLast());

            for (Function<Supplier<String>, String> method : methods) {
                assertThat(under(request(context, 300), () -> method.apply(SharedCacheLoadsTests::fallBack)))
                        .isEqualTo("default");
                assertThat(under(request(context, 300), () -> method.apply(() -> "real")))
                        .isEqualTo("real");
                assertThat(method.apply(() -> "loaded again")).isEqualTo("real");
            }
        });
    }

    @Test
    void aReactiveLoadOutlivesACancelByTheDeadlineAndNoOther() {
        app.run(context -> {
            Prices prices = context.getBean(Prices.class);
            Sinks.One<String> slow = Sinks.one();

            under(request(context, 300), () -> prices.later(slow.asMono()).subscribe())
                    .dispose();
            assertThat(slow.currentSubscriberCount()).isZero();

            under(request(context, 0), () -> prices.later(slow.asMono()).subscribe())
                    .dispose();
            slow.tryEmitValue("real");

            assertThat(prices.later(Mono.just("loaded again")).block()).isEqualTo("real");
        });
    }

    private static String fallBack() {
        try (var scope = Deadlines.within(Duration.ZERO)) {
            Deadlines.check();
            return "in time";
        } catch (DeadlineExceededException expiry) {
            return "default";
        }
    }

    private static <T> Future<T> start(FutureTask<T> task) {
        new Thread(task).start();
        return task;
    }

    @EnableCaching
    static class Prices {

        private final AtomicInteger loads = new AtomicInteger();

        @Cacheable(cacheNames = "prices", key = "'shared'", sync = true)
        public int shared(Runnable query) {
            int load = loads.incrementAndGet();
            query.run();
            return load;
        }

        @Cacheable(cacheNames = "prices", key = "'hop'", sync = true)
        public long sharedOn(Executor executor) {
            return millisLeftOn(executor).join();
        }

        @Cacheable(cacheNames = "prices", key = "'limited'", sync = true)
        @WithDeadline("2s")
        public long limited() {
            return millisLeft();
        }

        @Cacheable(cacheNames = "prices", key = "'plain'")
        public String plain(Supplier<String> load) {
            return load.get();
        }

        @Cacheable(cacheNames = "prices", key = "'synced'", sync = true)
        public String synced(Supplier<String> load) {
            return load.get();
        }

        @Cacheable(cacheNames = "prices", key = "'future'")
        public CompletableFuture<String> future(Supplier<String> load) {
            return CompletableFuture.completedFuture(load.get());
        }

        @Cacheable(cacheNames = "prices", key = "'mono'")
        public Mono<String> mono(Supplier<String> load) {
            return Mono.fromSupplier(load);
        }

        @Cacheable(cacheNames = "prices", key = "'flux'")
        public Flux<String> flux(Supplier<String> load) {
            return Mono.fromSupplier(load).flux();
        }

        @Cacheable(cacheNames = "prices", key = "'later'")
        public Mono<String> later(Mono<String> load) {
            return load;
        }

        @Cacheable("prices")
        public long unshared() {
            return millisLeft();
        }
    }
}
