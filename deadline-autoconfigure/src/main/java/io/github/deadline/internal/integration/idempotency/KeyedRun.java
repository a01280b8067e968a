package io.github.deadline.internal.integration.idempotency;

import io.github.deadline.internal.integration.idempotency.KeyTable.Claim;
import io.github.deadline.internal.policy.inbound.KeyedRequest;
import io.github.deadline.properties.IdempotencyProperties.FreeKeyWhen;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The one request that holds a key, from its claim until its outcome is settled, once. */
final class KeyedRun implements AsyncListener {

    private static final String ATTRIBUTE = KeyedRun.class.getName();

    private final IdempotencyStore store;
    private final Claim claim;
    private final KeyedRequest request;
    private final Payload payload;
    private final RecordingResponse response;
    private final FreeKeyWhen freeKeyWhen;
    private final AtomicBoolean settled = new AtomicBoolean();

    /** Outside Spring MVC nothing says when the handler begins, so by default it may have. */
    private volatile boolean handlerMayHaveRun = true;

    private volatile boolean watched;
    private volatile boolean async;
    private volatile boolean thrown;

    KeyedRun(
            IdempotencyStore store,
            Claim claim,
            KeyedRequest request,
            Payload payload,
            RecordingResponse response,
            FreeKeyWhen freeKeyWhen) {
        this.store = store;
        this.claim = claim;
        this.request = request;
        this.payload = payload;
        this.response = response;
        this.freeKeyWhen = freeKeyWhen;
    }

    static @Nullable KeyedRun of(ServletRequest request) {
        return (KeyedRun) request.getAttribute(ATTRIBUTE);
    }

    void attachTo(ServletRequest servletRequest) {
        servletRequest.setAttribute(ATTRIBUTE, this);
        response.onServerError(() -> {
            request.noteIfAbandoned();
            if (servletRequest.isAsyncStarted()) {
                // No dispatch may follow in which to say so.
                adviseOnRetry();
            }
        });
    }

    /** Only the first call counts: a forward or a later dispatch follows a handler. */
    void interceptorsBegin() {
        if (!watched) {
            watched = true;
            handlerMayHaveRun = false;
        }
    }

    void handlerBegins() {
        handlerMayHaveRun = true;
    }

    /** Runs one dispatch. If it throws, {@link KeyedFailureFilter} settles the key. */
    void dispatch(ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
            throws IOException, ServletException {
        thrown = true;
        try {
            chain.doFilter(servletRequest, servletResponse);
        } catch (IOException | ServletException | RuntimeException failure) {
            request.noteThrown(failure);
            adviseOnRetry();
            throw failure;
        }
        thrown = false;
        if (!servletRequest.isAsyncStarted()) {
            request.noteIfAbandoned();
            adviseOnRetry();
            settle(response.answer());
        } else if (!async) {
            async = true;
            servletRequest.getAsyncContext().addListener(this);
        }
    }

    private void adviseOnRetry() {
        if (!freesKey(HttpServletResponse.SC_INTERNAL_SERVER_ERROR)) {
            request.adviseAgainstRetry();
        }
    }

    /** Whether the request outlives its first dispatch. It then closes its payload itself. */
    boolean isAsync() {
        return async;
    }

    boolean hasThrown() {
        return thrown;
    }

    /** An exception left the handler, and the filters further out have made {@code status} of it. */
    void failed(int status) {
        if (status >= 400 || freesKey(status)) {
            settle(Answer.bare(Answer.Kind.ERROR_PAGE, status));
        } else {
            // A redirect to a login page, say, which is no answer to repeat.
            settle(0, table -> table.endLease(claim));
        }
    }

    /** For a handler that completes without another dispatch. */
    @Override
    public void onComplete(AsyncEvent event) {
        payload.close();
        if (!settled.get()) {
            settle(response.answer());
        }
    }

    /** The container is ending the request while its handler runs on, so what has been written is no answer. */
    @Override
    public void onError(AsyncEvent event) {
        settle(0, table -> table.endLease(claim));
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    private void settle(Answer answer) {
        if (freesKey(answer.status())) {
            settle(0, table -> table.free(claim));
        } else {
            settle(answer.body().length + answer.headers().length(), table -> table.complete(claim, answer));
        }
    }

    private boolean freesKey(int status) {
        if (!handlerMayHaveRun) {
            // An interceptor that answers with a success has stood in for the handler.
            return status >= 300;
        }
        // The application may answer an expiry with a success, such as a 202, which is an answer to repeat.
        if (status >= 400 && request.wasAbandonedUnchanged()) {
            return true;
        }
        // An asynchronous handler that timed out may yet write.
        return freeKeyWhen == FreeKeyWhen.NO_EFFECTS_SEEN && status >= 500 && !async && !request.hasSeenWrites();
    }

    private void settle(int bytes, IdempotencyStore.Change change) {
        if (!settled.getAndSet(true)) {
            store.settle(claim, bytes, change);
        }
    }
}
