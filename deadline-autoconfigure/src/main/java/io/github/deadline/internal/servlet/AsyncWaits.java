package io.github.deadline.internal.servlet;

import io.github.deadline.internal.budget.Step;
import jakarta.servlet.ServletRequest;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;
import org.springframework.web.filter.ShallowEtagHeaderFilter;

/** Ends the wait for a DeferredResult, and so for a CompletableFuture or a Mono, when the request is due. */
final class AsyncWaits implements DeferredResultProcessingInterceptor, CallableProcessingInterceptor {

    /** Spring MVC sets it for emitters, streamed publishers and StreamingResponseBody, and for no other result. */
    private static final String STREAM_ATTRIBUTE = ShallowEtagHeaderFilter.class.getName() + ".STREAMING";

    /** Setting a result takes the container's locks, which the timer must not wait for. One task a request at most. */
    private final Executor answering =
            new ThreadPoolExecutor(0, 1, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), AsyncWaits::daemon);

    @Override
    public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> task) {
        noteStream(request);
    }

    @Override
    public <T> void beforeConcurrentHandling(NativeWebRequest request, DeferredResult<T> result) {
        noteStream(request);
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, DeferredResult<T> result) {
        ServletCall call = call(request);
        if (call == null || result.hasResult()) {
            return;
        }
        call.inbound().observeHandling();
        Step step = call.inbound().handling();
        if (step != null) {
            step.onExpiry(() -> answering.execute(() -> expire(result, step)));
        }
    }

    private static void expire(DeferredResult<?> result, Step step) {
        if (!result.isSetOrExpired()) {
            result.setErrorResult(step.expired(null));
        }
    }

    private static void noteStream(NativeWebRequest request) {
        ServletCall call = call(request);
        if (call != null && request.getAttribute(STREAM_ATTRIBUTE, NativeWebRequest.SCOPE_REQUEST) != null) {
            call.startStream();
        }
    }

    private static @Nullable ServletCall call(NativeWebRequest request) {
        return ServletCall.of((ServletRequest) request.getNativeRequest());
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(null, work, "deadline-async-reply", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
