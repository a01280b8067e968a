package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerAspectExt;
import org.aspectj.lang.ProceedingJoinPoint;
import org.reactivestreams.Publisher;

/** Puts {@code @CircuitBreaker} on a reactive method under its subscriber's budget. */
public final class ReactorCircuitBreakerAspect extends ReactorAspect implements CircuitBreakerAspectExt {

    @Override
    public Object handle(ProceedingJoinPoint call, CircuitBreaker breaker, String method) throws Throwable {
        return decorate(
                call.proceed(),
                new Operators(CircuitBreakerOperator.of(breaker), (source, budget) -> judged(source, breaker, budget)));
    }

    private static Publisher<Object> judged(Publisher<Object> source, CircuitBreaker breaker, Budget budget) {
        return CircuitBreakerOperator.of(breaker instanceof FairCircuitBreaker fair ? fair.under(budget) : breaker)
                .apply(source);
    }
}
