package io.github.deadline.internal.integration.springretry;

import static java.util.Objects.requireNonNull;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.util.ClassUtils;
import org.springframework.util.backoff.BackOff;
import org.springframework.util.backoff.BackOffExecution;

/** Binds the retries of Spring Framework 7. The starter is compiled against 6, so it knows their types by name. */
public final class FrameworkRetryPostProcessor implements BeanPostProcessor {

    public static final String TEMPLATE = "org.springframework.core.retry.RetryTemplate";
    public static final String ANNOTATIONS =
            "org.springframework.resilience.annotation.RetryAnnotationBeanPostProcessor";

    private static final Set<String> RETRYING_METHODS = Set.of("execute", "invoke");
    private static final String POLICY = "retryPolicy";

    private final Class<?> interceptorType =
            ClassUtils.resolveClassName("org.springframework.resilience.retry.AbstractRetryInterceptor", null);
    private final ApplicationEventPublisher events;
    private final Switches switches;
    private final RetryScopes scopes;

    FrameworkRetryPostProcessor(ApplicationEventPublisher events, Switches switches, RetryScopes scopes) {
        this.events = events;
        this.switches = switches;
        this.scopes = scopes;
    }

    /** A call runs on a copy of its template, which would lose what a subclass adds. */
    public static boolean binds(Class<?> type) {
        return type.getName().equals(TEMPLATE);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Advisors.forEach(
                bean,
                advisor -> interceptorType.isInstance(advisor.getAdvice()),
                (proxy, advisor) -> bindMethods(name, proxy, advisor));
        return binds(bean.getClass()) && !UntouchableBeans.include(bean) && switches.covers("spring-retry", name)
                ? BeanProxies.of(bean, (MethodInterceptor) call -> run(bean, call))
                : bean;
    }

    private void bindMethods(String name, Advised proxy, Advisor stock) {
        if (!(stock instanceof PointcutAdvisor methods)
                || !switches.admits("spring-retry", name, Coverage.Kind.RETRY)) {
            return;
        }
        try {
            Advice vetoing = new RetryableInterceptor((MethodInterceptor) stock.getAdvice(), events, scopes);
            proxy.replaceAdvisor(stock, new DefaultPointcutAdvisor(methods.getPointcut(), vetoing));
        } catch (RuntimeException changed) {
            LogFactory.getLog(FrameworkRetryPostProcessor.class).debug("Could not bind @Retryable", changed);
            switches.report(
                    name,
                    PrivateField.RETRYABLE_SPEC.gap(
                            Coverage.Kind.RETRY, Coverage.Level.NOT_COVERED, "its retries are not vetoed"));
        }
    }

    private @Nullable Object run(Object template, MethodInvocation call) throws Throwable {
        Retries retries = RETRYING_METHODS.contains(call.getMethod().getName()) ? scopes.begin() : null;
        if (retries == null) {
            return call.proceed();
        }
        BeanWrapper copy = new BeanWrapperImpl(template.getClass());
        BeanUtils.copyProperties(template, copy.getWrappedInstance());
        Object policy = requireNonNull(copy.getPropertyValue(POLICY));
        copy.setPropertyValue(
                POLICY, Results.changing(policy, Map.of("getBackOff", own -> vetoing((BackOff) own, retries))));
        try (DeadlineScope scope = retries.enter()) {
            return AopUtils.invokeJoinpointUsingReflection(
                    copy.getWrappedInstance(), call.getMethod(), call.getArguments());
        }
    }

    private static BackOff vetoing(BackOff own, Retries retries) {
        return () -> {
            BackOffExecution waits = own.start();
            return () -> {
                long millis = waits.nextBackOff();
                if (millis == BackOffExecution.STOP) {
                    retries.exhausted();
                    return millis;
                }
                return retries.permit(TimeUnit.MILLISECONDS.toNanos(millis)) ? millis : BackOffExecution.STOP;
            };
        };
    }
}
