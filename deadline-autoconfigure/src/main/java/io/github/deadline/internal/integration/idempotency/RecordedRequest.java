package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.function.Function;

/** A request whose answer is recorded even when its handler goes asynchronous through the Servlet API. */
class RecordedRequest extends HttpServletRequestWrapper {

    private final ServletResponse response;

    RecordedRequest(HttpServletRequest request, ServletResponse response) {
        super(request);
        this.response = response;
    }

    /** Goes beneath the application's own wrapper, if there is one, since its interceptors may cast to that type. */
    static HttpServletRequest beneathWrapper(
            HttpServletRequest request, Function<HttpServletRequest, RecordedRequest> recorded) {
        if (request instanceof HttpServletRequestWrapper wrapper) {
            wrapper.setRequest(recorded.apply((HttpServletRequest) wrapper.getRequest()));
            return wrapper;
        }
        return recorded.apply(request);
    }

    /** The container's own form of this call would hand the handler a response that is not recorded. */
    @Override
    public AsyncContext startAsync() {
        return startAsync(this, response);
    }
}
