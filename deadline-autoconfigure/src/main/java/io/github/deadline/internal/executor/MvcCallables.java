package io.github.deadline.internal.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.servlet.HandlerInterceptor;

/** Runs a handler's {@code Callable}, {@code WebAsyncTask} or streaming body under its request's budget. */
public final class MvcCallables implements HandlerInterceptor {

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getAttribute(Budget.class.getName()) instanceof Budget budget) {
            WebAsyncUtils.getAsyncManager(request).registerCallableInterceptor(MvcCallables.class, new Hop(budget));
        }
        return true;
    }

    /** One for each request: by the task's turn, the container may have recycled the request and its attributes. */
    private static final class Hop implements CallableProcessingInterceptor {

        private final Budget budget;
        private @Nullable AwaitedTask task;
        private @Nullable DeadlineScope scope;

        Hop(Budget budget) {
            this.budget = budget;
        }

        @Override
        public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> callable) {
            task = new AwaitedTask("Callable", budget);
        }

        @Override
        public <T> void preProcess(NativeWebRequest request, Callable<T> callable) {
            if (task != null) {
                scope = task.start();
            }
        }

        @Override
        public <T> void postProcess(NativeWebRequest request, Callable<T> callable, @Nullable Object result) {
            if (scope != null) {
                scope.close();
            }
        }
    }
}
