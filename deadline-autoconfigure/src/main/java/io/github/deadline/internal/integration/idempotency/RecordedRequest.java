package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;

/** A request whose answer is recorded even when its handler goes asynchronous through the Servlet API. */
class RecordedRequest extends HttpServletRequestWrapper {

    private final ServletResponse response;

    RecordedRequest(HttpServletRequest request, ServletResponse response) {
        super(request);
        this.response = response;
    }

    /** Goes beneath the application's own wrapper, if there is one, since its interceptors may cast to that type. */
    static HttpServletRequest of(HttpServletRequest request, ServletResponse response) {
        if (request instanceof HttpServletRequestWrapper wrapper) {
            wrapper.setRequest(new RecordedRequest((HttpServletRequest) wrapper.getRequest(), response));
            return wrapper;
        }
        return new RecordedRequest(request, response);
    }

    /** The container's own form of this call would hand the handler a response that is not recorded. */
    @Override
    public AsyncContext startAsync() {
        return startAsync(this, response);
    }
}
