package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.retry.Fallbacks;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreakerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Tells a request that a reactive Spring Cloud breaker, such as a gateway's, has fallen back. The breaker itself cannot
 * know the request, since Reactor's context does not reach it.
 */
public final class ReactiveCloudFallbacks implements BeanPostProcessor {

    public static final String FACTORY =
            "org.springframework.cloud.circuitbreaker.resilience4j.ReactiveResilience4JCircuitBreakerFactory";

    private final Switches switches;

    public ReactiveCloudFallbacks(Switches switches) {
        this.switches = switches;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof ReactiveCircuitBreakerFactory)
                || !switches.covers("resilience4j", name)
                || !BeanProxies.canReplace(bean)) {
            return bean;
        }
        return BeanProxies.of(bean, (MethodInterceptor) call -> {
            Object made = call.proceed();
            return made instanceof ReactiveCircuitBreaker breaker
                            && call.getMethod().getReturnType() == ReactiveCircuitBreaker.class
                    ? new Reporting(breaker, String.valueOf(call.getArguments()[0]))
                    : made;
        });
    }

    private record Reporting(ReactiveCircuitBreaker breaker, String id) implements ReactiveCircuitBreaker {

        @Override
        public <T> Mono<T> run(Mono<T> work, @Nullable Function<Throwable, Mono<T>> fallback) {
            return breaker.run(
                    work,
                    failure -> Mono.deferContextual(context -> {
                        note(failure, context);
                        return fallback == null ? Mono.error(failure) : fallback.apply(failure);
                    }));
        }

        @Override
        public <T> Flux<T> run(Flux<T> work, @Nullable Function<Throwable, Flux<T>> fallback) {
            return breaker.run(
                    work,
                    failure -> Flux.deferContextual(context -> {
                        note(failure, context);
                        return fallback == null ? Flux.error(failure) : fallback.apply(failure);
                    }));
        }

        private void note(Throwable failure, ContextView context) {
            Budget budget = ReactiveBudgets.find(context);
            if (budget != null && failure instanceof CallNotPermittedException) {
                Fallbacks.noteRejection(budget, id);
            } else if (budget != null && failure instanceof TimeoutException) {
                Fallbacks.noteTimeout(budget);
            }
        }
    }
}
