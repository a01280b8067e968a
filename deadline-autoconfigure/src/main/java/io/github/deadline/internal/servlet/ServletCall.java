package io.github.deadline.internal.servlet;

import io.github.deadline.internal.inbound.HttpCall;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.inbound.InboundRequest;
import io.github.deadline.internal.inbound.PrivateAddresses;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** A servlet request as the inbound policy sees it, and what the starter keeps from one dispatch to the next. */
final class ServletCall implements HttpCall {

    private static final String ATTRIBUTE = ServletCall.class.getName();

    /** Spelt out, because a servlet application need not have Spring MVC. */
    private static final String PATTERN_ATTRIBUTE =
            "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final InboundRequest inbound;
    private volatile boolean streaming;
    private volatile boolean brokenOff;

    private ServletCall(HttpServletRequest request, HttpServletResponse response, InboundPolicy policy) {
        this.request = request;
        this.response = response;
        this.inbound = policy.open(this, (Long) request.getAttribute(InboundRequest.ARRIVAL_ATTRIBUTE));
    }

    static ServletCall open(HttpServletRequest request, HttpServletResponse response, InboundPolicy policy) {
        ServletCall call = new ServletCall(request, response, policy);
        request.setAttribute(ATTRIBUTE, call);
        request.setAttribute(InboundRequest.BUDGET_ATTRIBUTE, call.inbound.budget());
        return call;
    }

    static @Nullable ServletCall of(ServletRequest request) {
        return (ServletCall) request.getAttribute(ATTRIBUTE);
    }

    InboundRequest inbound() {
        return inbound;
    }

    /** The handler returned a stream, which outlives the budget even if its first bytes come later. */
    void startStream() {
        streaming = true;
    }

    /** An expiry ended a response that had begun, so nothing more may be written to it. */
    void breakOff() {
        brokenOff = true;
        inbound.budget().request().abandon();
    }

    boolean isBrokenOff() {
        return brokenOff;
    }

    @Override
    public String method() {
        return request.getMethod();
    }

    @Override
    public String path() {
        String uri = request.getRequestURI();
        String contextPath = request.getContextPath();
        return uri.startsWith(contextPath) ? uri.substring(contextPath.length()) : uri;
    }

    @Override
    public @Nullable String header(String name) {
        return header(request, name);
    }

    @Override
    public boolean isInternal() {
        // Spring's ForwardedHeaderFilter hides the headers, and passes off their first address as the peer's.
        HttpServletRequest original = unwrap(request);
        return PrivateAddresses.contain(original.getRemoteAddr())
                && PrivateAddresses.forwardedOnly(name -> header(original, name));
    }

    @Override
    public @Nullable String handlerPattern() {
        try {
            return (String) request.getAttribute(PATTERN_ATTRIBUTE);
        } catch (IllegalStateException recycled) {
            return null;
        }
    }

    @Override
    public boolean hasResponseBegun() {
        try {
            return streaming || response.isCommitted();
        } catch (IllegalStateException recycled) {
            // Left-over work asked just as the request ended.
            return true;
        }
    }

    private static @Nullable String header(HttpServletRequest request, String name) {
        if (request.getHeader(name) == null) {
            return null;
        }
        Enumeration<String> values = request.getHeaders(name);
        return HttpCall.join(Collections.list(values));
    }

    private static HttpServletRequest unwrap(HttpServletRequest request) {
        return request instanceof ServletRequestWrapper wrapper
                        && wrapper.getRequest() instanceof HttpServletRequest inner
                ? unwrap(inner)
                : request;
    }
}
