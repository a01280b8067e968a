package io.github.deadline.internal.executor;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.reactive.ReactiveBudgets;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** {@link SharedCacheLoads} for a {@code Mono} or a {@code Flux}. Any other result is passed on as it is. */
final class ReactiveCacheLoads {

    private ReactiveCacheLoads() {}

    static boolean isPublisher(@Nullable Object result) {
        return result instanceof Mono || result instanceof Flux;
    }

    /** Reactor's own {@code cache()} keeps a load going when its request's chain is cancelled. */
    static @Nullable Object lift(@Nullable Object result, UnaryOperator<Budget> lifted) {
        if (result instanceof Mono<?> mono) {
            return Mono.<Object>deferContextual(context -> {
                Budget budget = enforced(context);
                return budget == null
                        ? mono
                        : mono.contextWrite(with(context, lifted.apply(budget))).cache();
            });
        }
        if (result instanceof Flux<?> flux) {
            return Flux.<Object>deferContextual(context -> {
                Budget budget = enforced(context);
                return budget == null
                        ? flux.cast(Object.class)
                        : flux.cast(Object.class)
                                .contextWrite(with(context, lifted.apply(budget)))
                                .cache();
            });
        }
        return result;
    }

    /** A flux that is not {@code streamed} reaches its callers only as a whole, so a failure would lose it. */
    static @Nullable Object withhold(@Nullable Object result, boolean streamed) {
        if (result instanceof Mono<?> mono) {
            return Mono.<Object>deferContextual(context -> {
                Budget budget = ReactiveBudgets.find(context);
                return mono.singleOptional()
                        .flatMap(value -> Withheld.applies(budget)
                                ? Mono.error(new Withheld(value.orElse(null)))
                                : Mono.justOrEmpty(value));
            });
        }
        if (result instanceof Flux<?> flux && streamed) {
            return Flux.<Object>deferContextual(context -> {
                Budget budget = ReactiveBudgets.find(context);
                return flux.cast(Object.class)
                        .concatWith(Mono.defer(
                                () -> Withheld.applies(budget) ? Mono.error(new Withheld(null)) : Mono.empty()));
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

    private static @Nullable Budget enforced(ContextView context) {
        Budget budget = ReactiveBudgets.find(context);
        return budget != null && budget.isEnforced() ? budget : null;
    }

    private static Context with(ContextView context, Budget budget) {
        return ReactiveBudgets.with(Context.of(context), budget);
    }
}
