package io.github.deadline.internal.integration.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.AwaitedTask;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.instrument.Aborts;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** The advice on either side of the hop that {@code @Async} makes. It works on any executor, bean or not. */
final class AsyncMethods {

    private static final String TASK = AwaitedTask.class.getName();

    private static final Executor DROPS = new Aborts("async-drop");

    private AsyncMethods() {}

    /** On the caller's thread. A method that returns no future cannot be awaited, so it gets no deadline. */
    static @Nullable Object submit(MethodInvocation invocation) throws Throwable {
        Budget budget = ThreadScope.current();
        if (budget == null) {
            return invocation.proceed();
        }
        return Future.class.isAssignableFrom(invocation.getMethod().getReturnType())
                ? submitAwaited((ProxyMethodInvocation) invocation, new AwaitedTask("@Async", budget))
                : submitApart((ProxyMethodInvocation) invocation, RequestTask.submitApart(budget));
    }

    private static @Nullable Object submitAwaited(ProxyMethodInvocation invocation, AwaitedTask task) throws Throwable {
        invocation.setUserAttribute(TASK, task);
        try {
            Object result = invocation.proceed();
            if (result instanceof CompletableFuture<?> future) {
                task.failWhenDue(future, DROPS);
            }
            return result;
        } catch (RuntimeException rejected) {
            task.rejected();
            throw rejected;
        }
    }

    private static @Nullable Object submitApart(ProxyMethodInvocation invocation, RequestTask task) throws Throwable {
        invocation.setUserAttribute(TASK, task);
        try (DeadlineScope scope = ThreadScope.open(null)) {
            return invocation.proceed();
        } catch (RuntimeException rejected) {
            task.end();
            throw rejected;
        }
    }

    /** On the executor's thread, where Spring turns an exception into a failed future. */
    static @Nullable Object run(MethodInvocation invocation) throws Throwable {
        Object task = ((ProxyMethodInvocation) invocation).getUserAttribute(TASK);
        if (task == null) {
            return invocation.proceed();
        }
        try (DeadlineScope scope =
                task instanceof AwaitedTask awaited ? awaited.start() : ((RequestTask) task).startApart()) {
            return invocation.proceed();
        }
    }
}
