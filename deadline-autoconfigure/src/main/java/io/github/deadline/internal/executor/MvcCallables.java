package io.github.deadline.internal.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncManager;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.servlet.AsyncHandlerInterceptor;

/** Runs a handler's {@code Callable}, {@code WebAsyncTask} or streaming body under its request's budget. */
public final class MvcCallables implements AsyncHandlerInterceptor {

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getAttribute(Budget.class.getName()) instanceof Budget budget) {
            WebAsyncUtils.getAsyncManager(request).registerCallableInterceptor(MvcCallables.class, new Hop(budget));
        }
        return true;
    }

    /** Only from now on can the request be answered from another thread. */
    @Override
    public void afterConcurrentHandlingStarted(
            HttpServletRequest request, HttpServletResponse response, Object handler) {
        WebAsyncManager manager = WebAsyncUtils.getAsyncManager(request);
        if (manager.getCallableInterceptor(MvcCallables.class) instanceof Hop hop
                && manager.getAsyncWebRequest() instanceof AsyncListener mvc) {
            hop.answerIfDropped(mvc);
        }
    }

    /** One for each request: by the task's turn, the container may have recycled the request and its attributes. */
    private static final class Hop implements CallableProcessingInterceptor {

        private final Budget budget;
        private final CompletableFuture<Boolean> queued = new CompletableFuture<>();
        private @Nullable AwaitedTask task;
        private @Nullable DeadlineScope scope;
        private volatile @Nullable Throwable expiry;

        Hop(Budget budget) {
            this.budget = budget;
        }

        /** A timeout is MVC's one way to answer for a task that has not run. One that is running is left to finish. */
        @SuppressWarnings("FutureReturnValueIgnored") // If this fails, the task still fails at its turn.
        void answerIfDropped(AsyncListener mvc) {
            if (task == null) {
                return;
            }
            queued.exceptionally(dropped -> {
                expiry = dropped;
                try {
                    mvc.onTimeout(new AsyncEvent(null));
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
                return false;
            });
            task.failWhenDue(queued);
        }

        @Override
        public <T> Object handleTimeout(NativeWebRequest request, Callable<T> callable) {
            Throwable dropped = expiry;
            return dropped != null ? dropped : RESULT_NONE;
        }

        @Override
        public <T> void afterCompletion(NativeWebRequest request, Callable<T> callable) {
            queued.complete(true);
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
