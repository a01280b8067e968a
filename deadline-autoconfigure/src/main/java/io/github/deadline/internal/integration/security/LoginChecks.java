package io.github.deadline.internal.integration.security;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Work;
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
    private final Switches switches;
    private final Integration security;

    LoginChecks(BeanFactory beans, Switches switches, Integration security) {
        this.beans = beans;
        this.switches = switches;
        this.security = security;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        boolean manager = bean instanceof AuthenticationManager || bean instanceof ReactiveAuthenticationManager;
        // Spring Security also sends its filters' own managers here, which are no beans and run with no deadline.
        if (!manager
                || !beans.containsBean(name)
                || UntouchableBeans.include(bean)
                || !switches.admits("security", name)) {
            return bean;
        }
        if (!BeanProxies.canReplaceHandWritten(bean)) {
            security.reportGap(
                    name,
                    "It takes no proxy, so the starter cannot see a login fail",
                    "Make its fields private, and neither its class nor its methods final");
            return bean;
        }
        return BeanProxies.of(bean, (MethodInterceptor) this::watch);
    }

    private @Nullable Object watch(MethodInvocation call) throws Throwable {
        try {
            Object result = call.proceed();
            return call.getThis() instanceof ReactiveAuthenticationManager ? Reactive.watch(result, security) : result;
        } catch (AuthenticationException failure) {
            failed(failure, security.current());
            throw failure;
        }
    }

    /** A look-up of the user that ran out of time has checked no password. */
    private static void failed(AuthenticationException failure, Work work) {
        if (!Deadlines.isExceeded(failure)) {
            try (DeadlineScope scope = work.enter()) {
                Deadlines.declareEffect();
            }
        }
    }

    /** A class of its own, so that it loads only where Reactor does. */
    private static final class Reactive {

        static @Nullable Object watch(@Nullable Object result, Integration security) {
            return result instanceof Mono<?> check
                    ? Mono.deferContextual(context -> check.doOnError(
                            AuthenticationException.class,
                            failure -> failed(failure, security.current(key -> context.getOrDefault(key, null)))))
                    : result;
        }
    }
}
