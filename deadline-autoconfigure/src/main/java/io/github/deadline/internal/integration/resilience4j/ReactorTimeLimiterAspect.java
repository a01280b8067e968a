package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.retry.TimeLimit;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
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
