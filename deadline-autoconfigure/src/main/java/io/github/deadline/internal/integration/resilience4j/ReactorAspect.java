package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.policy.retry.TimeLimit;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Nanos;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.reactor.bulkhead.operator.BulkheadOperator;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import io.github.resilience4j.reactor.ratelimiter.operator.RateLimiterOperator;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.reactor.timelimiter.TimeLimiterOperator;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadAspectExt;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerAspectExt;
import io.github.resilience4j.spring6.ratelimiter.configure.RateLimiterAspectExt;
import io.github.resilience4j.spring6.retry.configure.RetryAspectExt;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterAspectExt;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.aspectj.lang.ProceedingJoinPoint;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Handles annotated methods that return a {@code Mono} or a {@code Flux}, ahead of Resilience4j's own extensions, whose
 * operators neither read nor write the Reactor context. Each module has a subclass, since any of them may be absent.
 * An instance that is not {@link Bound} has been left out, and gets the stock operator.
 */
abstract class ReactorAspect implements Ordered {

    @SuppressWarnings("rawtypes") // As most of the extension interfaces declare it.
    public boolean canHandleReturnType(Class type) {
        return Mono.class.isAssignableFrom(type) || Flux.class.isAssignableFrom(type);
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE - 1;
    }

    /** Gives each subscriber the result of {@code operator}, for the budget that it has. */
    @SuppressWarnings("unchecked") // Operators pass elements on as they are.
    static Object decorate(
            Object returned, BiFunction<Publisher<Object>, @Nullable Budget, Publisher<Object>> operator) {
        BiFunction<Publisher<Object>, ContextView, Publisher<Object>> deferred =
                (source, context) -> operator.apply(source, ReactiveBudgets.find(context));
        return returned instanceof Mono<?> mono
                ? ((Mono<Object>) mono).transformDeferredContextual(deferred)
                : ((Flux<Object>) returned).transformDeferredContextual(deferred);
    }

    /** A {@code Mono} stays one, as Resilience4j treats the two apart. */
    static Publisher<Object> rememberingRejections(Budget budget, Publisher<Object> source) {
        Consumer<Throwable> remember = failure -> Rejections.remember(failure, budget);
        return source instanceof Mono<Object> mono
                ? mono.doOnError(remember)
                : Flux.from(source).doOnError(remember);
    }

    static final class ForBulkhead extends ReactorAspect implements BulkheadAspectExt {

        @Override
        public Object handle(ProceedingJoinPoint call, Bulkhead bulkhead, String method) throws Throwable {
            return decorate(
                    call.proceed(),
                    (source, budget) ->
                            budget != null && budget.isEnforced() && bulkhead instanceof BoundedBulkhead bounded
                                    ? rememberingRejections(
                                            budget,
                                            BulkheadOperator.of(bounded.under(budget))
                                                    .apply(source))
                                    : BulkheadOperator.of(bulkhead).apply(source));
        }
    }

    static final class ForRateLimiter extends ReactorAspect implements RateLimiterAspectExt {

        @Override
        public Object handle(ProceedingJoinPoint call, RateLimiter limiter, String method) throws Throwable {
            return decorate(
                    call.proceed(),
                    (source, budget) ->
                            budget != null && budget.isEnforced() && limiter instanceof BoundedRateLimiter bounded
                                    ? rememberingRejections(
                                            budget,
                                            RateLimiterOperator.of(bounded.under(budget))
                                                    .apply(source))
                                    : RateLimiterOperator.of(limiter).apply(source));
        }
    }

    static final class ForCircuitBreaker extends ReactorAspect implements CircuitBreakerAspectExt {

        @Override
        public Object handle(ProceedingJoinPoint call, CircuitBreaker breaker, String method) throws Throwable {
            return decorate(
                    call.proceed(),
                    (source, budget) ->
                            budget != null && budget.isEnforced() && breaker instanceof FairCircuitBreaker fair
                                    ? CircuitBreakerOperator.of(fair.under(budget))
                                            .apply(source)
                                    : CircuitBreakerOperator.of(breaker).apply(source));
        }
    }

    static final class ForRetry extends ReactorAspect implements RetryAspectExt {

        @Override
        public Object handle(ProceedingJoinPoint call, Retry retry, String method) throws Throwable {
            return decorate(
                    call.proceed(),
                    (source, budget) -> retry instanceof BoundedRetry bounded
                            ? retried(source, bounded, bounded.scopes().begin(budget))
                            : RetryOperator.of(retry).apply(source));
        }

        private static Publisher<Object> retried(
                Publisher<Object> source, BoundedRetry retry, @Nullable Retries retries) {
            if (retries == null) {
                return RetryOperator.of(retry).apply(source);
            }
            Function<Context, Context> inside = context -> ReactiveBudgets.with(context, retries.budget());
            return RetryOperator.of(retry.forCall(retries))
                    .apply(
                            source instanceof Mono<Object> mono
                                    ? mono.contextWrite(inside)
                                    : Flux.from(source).contextWrite(inside));
        }
    }

    static final class ForTimeLimiter extends ReactorAspect implements TimeLimiterAspectExt {

        @Override
        public Object handle(ProceedingJoinPoint call, TimeLimiter limiter, String method) throws Throwable {
            return decorate(
                    call.proceed(),
                    (source, budget) -> budget != null && budget.isEnforced() && limiter instanceof Bound
                            ? limited(source, limiter, budget)
                            : TimeLimiterOperator.of(limiter).apply(source));
        }

        private static Publisher<Object> limited(Publisher<Object> source, TimeLimiter limiter, Budget budget) {
            try {
                return source instanceof Mono<Object> mono
                        ? limitedMono(mono, limiter, budget)
                        : limitedFlux(Flux.from(source), limiter, budget);
            } catch (TimeoutException late) {
                return Mono.error(late);
            }
        }

        /** The limiter's timeout is the work's deadline too, so both fail at once, and Reactor would log the loser. */
        private static Mono<Object> limitedMono(Mono<Object> source, TimeLimiter limiter, Budget budget)
                throws TimeoutException {
            TimeLimit limit = BoundedTimeLimiter.begin(limiter, budget, BoundedTimeLimiter.timeoutNanos(limiter));
            Mono<Object> inside = source.contextWrite(context -> ReactiveBudgets.with(context, limit.inside()));
            return ReactiveBudgets.bound(inside.onErrorMap(limit::explain), limit.step(), limit::expired)
                    .transform(TimeLimiterOperator.of(limiter))
                    .contextWrite(context -> ReactiveBudgets.quietOnce(context, limit::isDue));
        }

        /** Here the timeout is for each element, so it sets no deadline for the whole. */
        private static Flux<Object> limitedFlux(Flux<Object> source, TimeLimiter limiter, Budget budget)
                throws TimeoutException {
            TimeLimit limit = BoundedTimeLimiter.begin(limiter, budget, Nanos.UNLIMITED);
            return ReactiveBudgets.bound(source.onErrorMap(limit::explain), limit.step(), limit::expired)
                    .transform(TimeLimiterOperator.of(limiter));
        }
    }
}
