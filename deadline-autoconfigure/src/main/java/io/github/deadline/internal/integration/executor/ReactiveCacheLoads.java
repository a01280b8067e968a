package io.github.deadline.internal.integration.executor;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.work.SharedWork;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/** {@link SharedCacheLoads} for a {@code Mono} or a {@code Flux}. Any other result is passed on as it is. */
final class ReactiveCacheLoads {

    private static final Duration LONGEST_ALONE = Duration.ofMinutes(1);

    private ReactiveCacheLoads() {}

    static boolean isPublisher(@Nullable Object result) {
        return result instanceof Mono || result instanceof Flux;
    }

    static @Nullable Object lift(@Nullable Object result, UnaryOperator<Budget> lifted) {
        if (result instanceof Mono<?> mono) {
            return outlivingDeadline(mono.flux().cast(Object.class), lifted).singleOrEmpty();
        }
        return result instanceof Flux<?> flux ? outlivingDeadline(flux.cast(Object.class), lifted) : result;
    }

    /** A cancel by the deadline leaves the load running for a while. Any other, such as a timeout's, ends it. */
    private static Flux<Object> outlivingDeadline(Flux<Object> load, UnaryOperator<Budget> lifted) {
        return Flux.deferContextual(context -> {
            Budget budget = ReactiveBudgets.find(context);
            if (budget == null || !budget.isEnforced()) {
                return load;
            }
            return Flux.create(sink -> {
                Sinks.Empty<Void> stop = Sinks.empty();
                sink.onCancel(() -> {
                    var unused = stop.tryEmitEmpty();
                });
                Mono<?> end = stop.asMono()
                        .then(Mono.defer(() -> budget.isNearlySpent() ? Mono.delay(LONGEST_ALONE) : Mono.just(0L)));
                Disposable unused = load.takeUntilOther(end)
                        .onErrorComplete(failure -> sink.isCancelled())
                        .subscribe(
                                sink::next,
                                sink::error,
                                sink::complete,
                                ReactiveBudgets.with(Context.of(context), lifted.apply(budget)));
            });
        });
    }

    /** A flux that is not {@code streamed} reaches its callers only as a whole, so a failure would lose it. */
    static @Nullable Object withhold(@Nullable Object result, boolean streamed) {
        if (result instanceof Mono<?> mono) {
            return Mono.<Object>deferContextual(context -> {
                Budget budget = ReactiveBudgets.find(context);
                return mono.singleOptional()
                        .flatMap(value -> SharedWork.endLoad(budget)
                                ? Mono.error(new Withheld(value.orElse(null)))
                                : Mono.justOrEmpty(value));
            });
        }
        if (result instanceof Flux<?> flux && streamed) {
            return Flux.<Object>deferContextual(context -> {
                Budget budget = ReactiveBudgets.find(context);
                return flux.cast(Object.class)
                        .concatWith(Mono.defer(
                                () -> SharedWork.endLoad(budget) ? Mono.error(new Withheld(null)) : Mono.empty()));
            });
        }
        return result;
    }

    static @Nullable Object deliver(@Nullable Object result) {
        if (result instanceof Mono<?> mono) {
            return mono.cast(Object.class)
                    .onErrorResume(Withheld.class, withheld -> Mono.justOrEmpty(withheld.value()));
        }
        if (result instanceof Flux<?> flux) {
            return flux.cast(Object.class).onErrorResume(Withheld.class, withheld -> Flux.empty());
        }
        return result;
    }
}
