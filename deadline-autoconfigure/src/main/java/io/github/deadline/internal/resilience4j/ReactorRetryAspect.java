package io.github.deadline.internal.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.retry.Retries;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.spring6.retry.configure.RetryAspectExt;
import org.aspectj.lang.ProceedingJoinPoint;
import org.reactivestreams.Publisher;

/** Puts {@code @Retry} on a reactive method under its subscriber's budget. */
public final class ReactorRetryAspect extends ReactorAspect implements RetryAspectExt {

    @Override
    public Object handle(ProceedingJoinPoint call, Retry retry, String method) throws Throwable {
        return decorate(
                call.proceed(),
                new Operators(RetryOperator.of(retry), (source, budget) -> retried(source, retry, budget)));
    }

    private static Publisher<Object> retried(Publisher<Object> source, Retry retry, Budget budget) {
        Retries retries = Retries.of(budget);
        Retry vetoing = retry instanceof BoundedRetry bounded ? bounded.forCall(retries) : retry;
        return RetryOperator.of(vetoing).apply(under(retries.budget(), source));
    }
}
