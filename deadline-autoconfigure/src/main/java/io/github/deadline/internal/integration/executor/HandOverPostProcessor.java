package io.github.deadline.internal.integration.executor;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.Switches;
import java.lang.reflect.Modifier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.TaskScheduler;

/** Notices work that a handler gives to a scheduler or to an executor that takes no budget along. */
public final class HandOverPostProcessor implements BeanPostProcessor {

    private static final Pattern SUBMITTING = Pattern.compile("(execute|submit|invoke|schedule).*");

    private final Supplier<BudgetRuntime> runtime;
    private final Switches switches;

    public HandOverPostProcessor(Supplier<BudgetRuntime> runtime, Switches switches) {
        this.runtime = runtime;
        this.switches = switches;
    }

    /** The JDK's public executors are cast to their classes, which take no proxy, so their tasks are counted. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof ThreadPoolExecutor pool && !(pool instanceof CarryingThreadPool)) {
            runtime.get().reportUnfollowed(beanName, pool::getTaskCount);
        } else if (bean instanceof ForkJoinPool pool && !pool.equals(ForkJoinPool.commonPool())) {
            runtime.get().reportUnfollowed(beanName, () -> pool.getStealCount() + pool.getActiveThreadCount());
        } else if (bean instanceof TaskScheduler || (bean instanceof ExecutorService && isHiddenInJdk(bean))) {
            return switches.covers("executors", beanName) ? watched(bean) : bean;
        }
        return bean;
    }

    private static Object watched(Object bean) {
        MethodInterceptor notice = HandOverPostProcessor::notice;
        if (isHiddenInJdk(bean)) {
            ProxyFactory interfaces = new ProxyFactory(bean);
            interfaces.addAdvice(notice);
            return interfaces.getProxy();
        }
        return BeanProxies.canReplace(bean) ? BeanProxies.of(bean, notice) : bean;
    }

    static boolean isHiddenInJdk(Object bean) {
        return bean.getClass().getPackageName().equals("java.util.concurrent")
                && !Modifier.isPublic(bean.getClass().getModifiers());
    }

    private static @Nullable Object notice(MethodInvocation call) throws Throwable {
        Budget budget = ThreadScope.current();
        if (budget != null && SUBMITTING.matcher(call.getMethod().getName()).matches()) {
            RequestTask.handedOver(budget);
        }
        return call.proceed();
    }
}
