package io.github.deadline.internal.springretry;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;

/** Decorates objects whose interfaces are not known at compile time. */
final class Results {

    private Results() {}

    /** As {@code target}, but the result of its {@code method} goes through {@code change}. */
    static Object changing(Object target, String method, UnaryOperator<Object> change) {
        ProxyFactory proxy = new ProxyFactory(target);
        proxy.addAdvice((MethodInterceptor) call -> call.getMethod().getName().equals(method)
                ? change.apply(requireNonNull(call.proceed()))
                : call.proceed());
        return proxy.getProxy();
    }
}
