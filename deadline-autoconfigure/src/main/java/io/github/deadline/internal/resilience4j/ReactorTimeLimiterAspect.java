package io.github.deadline.internal.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.reactive.ReactiveBudgets;
import io.github.deadline.internal.retry.TimeLimit;
import io.github.deadline.internal.time.Nanos;
import io.github.resilience4j.reactor.timelimiter.TimeLimiterOperator;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterAspectExt;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.util.concurrent.TimeoutException;
import org.aspectj.lang.ProceedingJoinPoint;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Puts {@code @TimeLimiter} on a reactive method under its subscriber's budget. */
public final class ReactorTimeLimiterAspect extends ReactorAspect implements TimeLimiterAspectExt {

    @Override
    public Object handle(ProceedingJoinPoint call, TimeLimiter limiter, String method) throws Throwable {
        return decorate(
                call.proceed(),
                new Operators(TimeLimiterOperator.of(limiter), (source, budget) -> limited(source, limiter, budget)));
    }

    private static Publisher<Object> limited(Publisher<Object> source, TimeLimiter limiter, Budget budget) {
        try {
            Publisher<Object> bounded = source instanceof Mono<Object> mono
                    ? bound(mono, BoundedTimeLimiter.begin(limiter, budget, BoundedTimeLimiter.timeoutNanos(limiter)))
                    // On a Flux the timeout is for each element, so it sets no deadline for the whole.
                    : bound(Flux.from(source), BoundedTimeLimiter.begin(limiter, budget, Nanos.UNLIMITED));
            return TimeLimiterOperator.of(limiter).apply(bounded);
        } catch (TimeoutException late) {
            return Mono.error(late);
        }
    }

    private static Mono<Object> bound(Mono<Object> source, TimeLimit limit) {
        Mono<Object> inside = source.contextWrite(context -> ReactiveBudgets.with(context, limit.inside()));
        return ReactiveBudgets.bound(inside.onErrorMap(limit::explain), limit.step(), limit::expired);
    }

    private static Flux<Object> bound(Flux<Object> source, TimeLimit limit) {
        return ReactiveBudgets.bound(source.onErrorMap(limit::explain), limit.step(), limit::expired);
    }
}
