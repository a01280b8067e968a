package io.github.deadline.internal.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.AwaitedTask;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** The advice on either side of the hop that {@code @Async} makes. It works on any executor, bean or not. */
final class AsyncMethods {

    private static final String TASK = AwaitedTask.class.getName();

    private AsyncMethods() {}

    /** On the caller's thread. A method that returns no future cannot be awaited, so it gets no budget. */
    static @Nullable Object submit(MethodInvocation invocation) throws Throwable {
        Budget budget = ThreadScope.current();
        if (budget == null
                || !Future.class.isAssignableFrom(invocation.getMethod().getReturnType())) {
            try (DeadlineScope scope = ThreadScope.open(null)) {
                return invocation.proceed();
            }
        }
        AwaitedTask task = new AwaitedTask("@Async", budget);
        ((ProxyMethodInvocation) invocation).setUserAttribute(TASK, task);
        Object result = invocation.proceed();
        if (result instanceof CompletableFuture<?> future) {
            task.failWhenDue(future);
        }
        return result;
    }

    /** On the executor's thread, where Spring turns an exception into a failed future. */
    static @Nullable Object run(MethodInvocation invocation) throws Throwable {
        if (!(((ProxyMethodInvocation) invocation).getUserAttribute(TASK) instanceof AwaitedTask task)) {
            return invocation.proceed();
        }
        try (DeadlineScope scope = task.start()) {
            return invocation.proceed();
        }
    }
}
