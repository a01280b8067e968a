package io.github.deadline.internal.integration.springretry;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;

/** Decorates objects whose interfaces are not known at compile time. */
final class Results {

    private Results() {}

    /** As {@code target}, but the result of each method that {@code changes} names goes through its change. */
    static Object changing(Object target, Map<String, UnaryOperator<Object>> changes) {
        ProxyFactory proxy = new ProxyFactory(target);
        proxy.addAdvice((MethodInterceptor) call -> {
            UnaryOperator<Object> change = changes.get(call.getMethod().getName());
            return change == null ? call.proceed() : change.apply(requireNonNull(call.proceed()));
        });
        return proxy.getProxy();
    }
}
