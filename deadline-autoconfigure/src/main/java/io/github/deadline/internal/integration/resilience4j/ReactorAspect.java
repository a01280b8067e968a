package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Handles annotated methods that return a {@code Mono} or a {@code Flux}, ahead of Resilience4j's own extension, whose
 * operators neither read nor write the Reactor context.
 */
abstract class ReactorAspect implements Ordered {

    /** Resilience4j's own operator, and its form for a subscriber that is under a deadline. */
    record Operators(
            UnaryOperator<Publisher<Object>> stock, BiFunction<Publisher<Object>, Budget, Publisher<Object>> bounded)
            implements BiFunction<Publisher<Object>, ContextView, Publisher<Object>> {

        @Override
        public Publisher<Object> apply(Publisher<Object> source, ContextView context) {
            Budget budget = Bound.enforced(ReactiveBudgets.find(context));
            return budget == null ? stock.apply(source) : bounded.apply(source, budget);
        }
    }

    @SuppressWarnings("unchecked") // Operators pass elements on as they are.
    static Object decorate(Object returned, BiFunction<Publisher<Object>, ContextView, Publisher<Object>> operators) {
        return returned instanceof Mono<?> mono
                ? ((Mono<Object>) mono).transformDeferredContextual(operators)
                : ((Flux<Object>) returned).transformDeferredContextual(operators);
    }

    /** Runs {@code source} under {@code budget}. A {@code Mono} stays one, as Resilience4j treats the two apart. */
    static Publisher<Object> under(Budget budget, Publisher<Object> source) {
        Function<Context, Context> write = context -> ReactiveBudgets.with(context, budget);
        return source instanceof Mono<Object> mono
                ? mono.contextWrite(write)
                : Flux.from(source).contextWrite(write);
    }

    static Publisher<Object> remembering(Budget budget, Publisher<Object> source) {
        Consumer<Throwable> remember = failure -> Rejections.remember(failure, budget);
        return source instanceof Mono<Object> mono
                ? mono.doOnError(remember)
                : Flux.from(source).doOnError(remember);
    }

    @SuppressWarnings("rawtypes") // As most of the extension interfaces declare it.
    public boolean canHandleReturnType(Class type) {
        return Mono.class.isAssignableFrom(type) || Flux.class.isAssignableFrom(type);
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE - 1;
    }
}
