package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.spring6.retry.configure.RetryAspectExt;
import org.aspectj.lang.ProceedingJoinPoint;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/** Puts {@code @Retry} on a reactive method under its subscriber's budget. */
public final class ReactorRetryAspect extends ReactorAspect implements RetryAspectExt {

    @Override
    public Object handle(ProceedingJoinPoint call, Retry retry, String method) throws Throwable {
        return decorate(
                call.proceed(),
                (source, context) -> retried(source, retry, RetryScopes.begin(ReactiveBudgets.find(context))));
    }

    private static Publisher<Object> retried(Publisher<Object> source, Retry retry, @Nullable Retries retries) {
        if (retries == null) {
            return RetryOperator.of(retry).apply(source);
        }
        Retry vetoing = retry instanceof BoundedRetry bounded ? bounded.forCall(retries) : retry;
        return RetryOperator.of(vetoing).apply(under(retries.budget(), source));
    }
}
