package io.github.deadline.internal.integration.springretry;

import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** A reactive {@code @Retryable} method is called once and retried for each subscriber, so each gets its own veto. */
final class ReactiveRetries {

    private ReactiveRetries() {}

    static @Nullable Object invoke(
            MethodInvocation call,
            ReactiveAdapter adapter,
            MethodInterceptor stock,
            RetryScopes scopes,
            Function<Retries, MethodInterceptor> vetoing)
            throws Throwable {
        Object result = call.proceed();
        if (result == null) {
            return null;
        }
        MethodInvocation made = returning(call, result);
        Function<ContextView, Flux<Object>> retried = context -> {
            Retries retries = scopes.begin(ReactiveBudgets.find(context));
            return retries == null
                    ? Flux.from(apply(stock, made, adapter))
                    : Flux.from(apply(vetoing.apply(retries), made, adapter))
                            .contextWrite(inner -> ReactiveBudgets.with(inner, retries.budget()));
        };
        Flux<Object> each = Flux.deferContextual(retried);
        return adapter.fromPublisher(adapter.isMultiValue() ? each : each.singleOrEmpty());
    }

    /** As {@code call}, but it does not run the method again. */
    private static MethodInvocation returning(MethodInvocation call, Object result) {
        ProxyFactory proxy = new ProxyFactory(call);
        proxy.addAdvice(
                (MethodInterceptor) asked -> asked.getMethod().getName().equals("proceed") ? result : asked.proceed());
        return (MethodInvocation) proxy.getProxy();
    }

    private static Publisher<Object> apply(MethodInterceptor retry, MethodInvocation call, ReactiveAdapter adapter) {
        try {
            return adapter.toPublisher(retry.invoke(call));
        } catch (Throwable failure) {
            return Mono.error(failure);
        }
    }
}
