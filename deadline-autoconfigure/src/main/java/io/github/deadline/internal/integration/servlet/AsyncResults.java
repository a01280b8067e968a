package io.github.deadline.internal.integration.servlet;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.AwaitedTask;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.support.instrument.Aborts;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncManager;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.filter.ShallowEtagHeaderFilter;
import org.springframework.web.method.HandlerMethod;

/**
 * Bounds what one dispatch's handler leaves for later. A {@code Callable} runs under the budget. The wait for a
 * controller's {@code DeferredResult}, and so for a future or a Mono, ends when the request is due.
 */
final class AsyncResults implements CallableProcessingInterceptor, DeferredResultProcessingInterceptor, AutoCloseable {

    /** Spring MVC sets it for emitters, streamed publishers and StreamingResponseBody, and for no other result. */
    private static final String STREAM_ATTRIBUTE = ShallowEtagHeaderFilter.class.getName() + ".STREAMING";

    /** Spelt out, because a servlet application need not have Spring MVC. */
    private static final String HANDLER_ATTRIBUTE =
            "org.springframework.web.servlet.HandlerMapping.bestMatchingHandler";

    /** Setting a result takes the container's locks, which the timer must not wait for.  */
    private static final Executor ANSWERING = new Aborts("async-reply");

    // Kept here, since by a task's turn the container may have recycled the request and its attributes.
    private final InboundRequest inbound;
    private final WebAsyncManager manager;

    private @Nullable AwaitedTask task;
    private @Nullable CompletableFuture<Boolean> queued;
    private @Nullable DeadlineScope scope;
    private volatile @Nullable Throwable dropped;

    private AsyncResults(InboundRequest inbound, WebAsyncManager manager) {
        this.inbound = inbound;
        this.manager = manager;
    }

    /** Close the result as the dispatch ends. */
    static AsyncResults watch(ServletRequest request, InboundRequest inbound) {
        WebAsyncManager manager = WebAsyncUtils.getAsyncManager(request);
        AsyncResults results = new AsyncResults(inbound, manager);
        manager.registerCallableInterceptor(AsyncResults.class, results);
        if (inbound.budget().isOfRunningRequest()) {
            manager.registerDeferredResultInterceptor(AsyncResults.class, results);
        }
        return results;
    }

    @Override
    public <T> void beforeConcurrentHandling(NativeWebRequest request, DeferredResult<T> result) {
        noteStream(request);
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, DeferredResult<T> result) {
        // A functional route's result may stand for a stream, whose producer writes straight to the response.
        if (!result.hasResult()
                && request.getAttribute(HANDLER_ATTRIBUTE, NativeWebRequest.SCOPE_REQUEST)
                        instanceof HandlerMethod controller) {
            boolean own =
                    DeferredResult.class.isAssignableFrom(controller.getMethod().getReturnType());
            inbound.whenDue(ANSWERING, step -> expire(result, own, step));
        }
    }

    /** Reached only if the application's own {@code onTimeout} has set no result. */
    @Override
    public <T> boolean handleTimeout(NativeWebRequest request, DeferredResult<T> result) {
        Throwable expiry = dropped;
        return expiry == null || !result.setErrorResult(expiry);
    }

    @Override
    public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> callable) {
        noteStream(request);
        task = new AwaitedTask("Callable", inbound.budget());
        queued = new CompletableFuture<>();
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, Callable<T> callable) {
        if (task != null) {
            scope = task.startAsHandler();
        }
    }

    @Override
    public <T> void postProcess(NativeWebRequest request, Callable<T> callable, @Nullable Object result) {
        if (scope != null) {
            scope.close();
        }
    }

    @Override
    public <T> Object handleTimeout(NativeWebRequest request, Callable<T> callable) {
        Throwable expiry = dropped;
        return expiry != null ? expiry : RESULT_NONE;
    }

    @Override
    public <T> void afterCompletion(NativeWebRequest request, Callable<T> callable) {
        if (queued != null) {
            queued.complete(true);
        }
    }

    /** Only from now on can the request be answered from another thread. A task that is running is left to finish. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // If this fails, the task still fails at its turn.
    public void close() {
        if (task != null && queued != null && manager.getAsyncWebRequest() instanceof AsyncListener mvc) {
            queued.exceptionally(expiry -> timeOut(mvc, expiry));
            task.failWhenDue(queued, ANSWERING);
        }
    }

    /** A timeout is MVC's one way to answer for a task that has not run, and to have a long poll's waiter removed. */
    private boolean timeOut(AsyncListener mvc, Throwable expiry) {
        dropped = expiry;
        // The application's callback is clean-up. It has no deadline, but its writes count for the request.
        try (DeadlineScope cleanUp = ThreadScope.open(inbound.budget().shared())) {
            // Except in Tomcat's copy of the API, the shorter constructor needs a context.
            mvc.onTimeout(new AsyncEvent(null, null, null));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return false;
    }

    /** A stream outlives the budget, even if its first bytes come later. */
    private void noteStream(NativeWebRequest request) {
        if (request.getAttribute(STREAM_ATTRIBUTE, NativeWebRequest.SCOPE_REQUEST) != null || sendsEvents(request)) {
            inbound.responseBegan();
        }
    }

    private static boolean sendsEvents(NativeWebRequest request) {
        return request.getNativeResponse() instanceof ServletResponse response
                && StringUtils.startsWithIgnoreCase(response.getContentType(), MediaType.TEXT_EVENT_STREAM_VALUE);
    }

    /** Only the application's {@code own} times out. A Mono's would cancel it, and interrupt its blocking work. */
    private void expire(DeferredResult<?> result, boolean own, Step step) {
        if (result.isSetOrExpired()) {
            return;
        }
        if (own && manager.getAsyncWebRequest() instanceof AsyncListener mvc) {
            timeOut(mvc, step.expired(null));
        } else {
            result.setErrorResult(step.expired(null));
        }
    }
}
