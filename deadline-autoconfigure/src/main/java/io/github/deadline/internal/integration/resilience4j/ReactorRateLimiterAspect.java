package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.reactor.ratelimiter.operator.RateLimiterOperator;
import io.github.resilience4j.spring6.ratelimiter.configure.RateLimiterAspectExt;
import org.aspectj.lang.ProceedingJoinPoint;
import org.reactivestreams.Publisher;

/** Puts {@code @RateLimiter} on a reactive method under its subscriber's budget. */
public final class ReactorRateLimiterAspect extends ReactorAspect implements RateLimiterAspectExt {

    @Override
    public Object handle(ProceedingJoinPoint call, RateLimiter limiter, String method) throws Throwable {
        return decorate(
                call.proceed(),
                new Operators(RateLimiterOperator.of(limiter), (source, budget) -> permitted(source, limiter, budget)));
    }

    private static Publisher<Object> permitted(Publisher<Object> source, RateLimiter limiter, Budget budget) {
        RateLimiter bounded = limiter instanceof BoundedRateLimiter bound ? bound.under(budget) : limiter;
        return remembering(budget, RateLimiterOperator.of(bounded).apply(source));
    }
}
