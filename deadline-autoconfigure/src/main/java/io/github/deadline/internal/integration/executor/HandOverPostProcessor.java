package io.github.deadline.internal.integration.executor;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.NativeDetector;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;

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
            return switches.covers("executors", beanName) && !UntouchableBeans.include(bean)
                    ? watched(bean, beanName)
                    : bean;
        }
        return bean;
    }

    private Object watched(Object bean, String beanName) {
        MethodInterceptor notice = call -> {
            notice(call.getMethod());
            return call.proceed();
        };
        if (isHiddenInJdk(bean)) {
            ProxyFactory interfaces = new ProxyFactory(bean);
            interfaces.addAdvice(notice);
            return interfaces.getProxy();
        }
        if (BeanProxies.canReplaceHandWritten(bean)) {
            return BeanProxies.of(bean, notice);
        }
        if (bean.getClass() == SimpleAsyncTaskScheduler.class && !NativeDetector.inNativeImage()) {
            // Boot's scheduler for virtual threads. Its final methods only read fields.
            Object standIn = LightProxies.ofClass(bean, call -> {
                notice(call.method());
                return call.proceed();
            });
            BeanProxies.copyFields(bean, standIn);
            return standIn;
        }
        // With no count of its tasks, any handler may have given it one.
        runtime.get().reportUnfollowed(beanName, new AtomicLong()::incrementAndGet);
        switches.report(
                beanName,
                Coverage.notCovered(
                        Coverage.Kind.EXECUTOR,
                        "It takes no proxy, so every unsafe request may have given it a task, and is left to finish",
                        "Make its fields private and its class and methods not final"));
        return bean;
    }

    static boolean isHiddenInJdk(Object bean) {
        return bean.getClass().getPackageName().equals("java.util.concurrent")
                && !Modifier.isPublic(bean.getClass().getModifiers());
    }

    private static void notice(Method called) {
        Budget budget = ThreadScope.current();
        if (budget != null && SUBMITTING.matcher(called.getName()).matches()) {
            RequestTask.handedOver(budget);
        }
    }
}
