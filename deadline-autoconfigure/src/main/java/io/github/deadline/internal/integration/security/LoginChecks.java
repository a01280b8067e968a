package io.github.deadline.internal.integration.security;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.core.AuthenticationException;
import reactor.core.publisher.Mono;

/** As {@link FailedLogins}, for the authentication managers that publish no event: reactive and hand-made ones. */
public final class LoginChecks implements BeanPostProcessor {

    private final BeanFactory beans;

    public LoginChecks(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        boolean manager = bean instanceof AuthenticationManager || bean instanceof ReactiveAuthenticationManager;
        // Spring Security also sends its filters' own managers here, which are no beans and run with no deadline.
        return manager && beans.containsBean(name) && BeanProxies.canReplace(bean)
                ? BeanProxies.of(bean, (MethodInterceptor) LoginChecks::watch)
                : bean;
    }

    private static @Nullable Object watch(MethodInvocation call) throws Throwable {
        try {
            Object result = call.proceed();
            return call.getThis() instanceof ReactiveAuthenticationManager ? Reactive.watch(result) : result;
        } catch (AuthenticationException failure) {
            failed(failure, ThreadScope.current());
            throw failure;
        }
    }

    /** A look-up of the user that ran out of time has checked no password. */
    private static void failed(AuthenticationException failure, @Nullable Budget budget) {
        if (budget != null && !Deadlines.isExceeded(failure)) {
            budget.request().writes().declare();
        }
    }

    /** A class of its own, so that it loads only where Reactor does. */
    private static final class Reactive {

        static @Nullable Object watch(@Nullable Object result) {
            return result instanceof Mono<?> check
                    ? Mono.deferContextual(context -> check.doOnError(
                            AuthenticationException.class, failure -> failed(failure, ReactiveBudgets.find(context))))
                    : result;
        }
    }
}
