package io.github.deadline.internal.integration.executor;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.work.SharedWork;
import io.github.deadline.internal.support.instrument.Switches;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/**
 * Puts advice right beside Spring's own for {@code @Async} and {@code @Cacheable}, in the proxies that Spring made. An
 * advisor bean could not choose that place. Having no order, this runs after the post-processors that make them.
 */
public final class AdvicePostProcessor implements InstantiationAwareBeanPostProcessor {

    private static final MethodInterceptor SUBMIT = AsyncMethods::submit;
    private static final MethodInterceptor RUN = AsyncMethods::run;

    private final Switches switches;

    public AdvicePostProcessor(Switches switches) {
        this.switches = switches;
    }

    @Override
    public @Nullable Object postProcessBeforeInstantiation(Class<?> beanClass, String beanName) {
        SharedWork.beanIsBeingMade();
        return null;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor instanceof AsyncAnnotationAdvisor async
                        && proxy.indexOf(SUBMIT) < 0
                        && switches.admits("executors", beanName, Coverage.Kind.EXECUTOR)) {
                    int place = proxy.indexOf(async);
                    proxy.addAdvisor(place + 1, new DefaultPointcutAdvisor(async.getPointcut(), RUN));
                    proxy.addAdvisor(place, new DefaultPointcutAdvisor(async.getPointcut(), SUBMIT));
                } else if (advisor instanceof BeanFactoryCacheOperationSourceAdvisor
                        && advisor.getAdvice() instanceof CacheInterceptor cache
                        && switches.admits("caches", beanName)) {
                    SharedCacheLoads loads = new SharedCacheLoads(cache);
                    int place = proxy.indexOf(advisor);
                    proxy.addAdvisor(place + 1, new DefaultPointcutAdvisor(loads, (MethodInterceptor) loads::withhold));
                    proxy.addAdvisor(place, new DefaultPointcutAdvisor(loads, (MethodInterceptor) loads::deliver));
                    // First, so that a budget or a transaction that the method declares is the load's own.
                    proxy.addAdvisor(0, new DefaultPointcutAdvisor(loads, (MethodInterceptor) loads::lift));
                }
            }
        }
        return bean;
    }
}
