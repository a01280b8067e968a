package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.inbound.HttpCall;
import io.github.deadline.internal.policy.inbound.PrivateAddresses;
import io.micrometer.observation.Observation;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import org.jspecify.annotations.Nullable;
import org.springframework.web.filter.ServerHttpObservationFilter;

/** A servlet request as the inbound policy sees it. */
record ServletCall(HttpServletRequest request, HttpServletResponse response) implements HttpCall {

    /** Spelt out, because a servlet application need not have Spring MVC. */
    private static final String PATTERN_ATTRIBUTE =
            "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";

    private static final String HANDLER_ATTRIBUTE =
            "org.springframework.web.servlet.HandlerMapping.bestMatchingHandler";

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
        return (String) attribute(PATTERN_ATTRIBUTE);
    }

    @Override
    public @Nullable Object handler() {
        return attribute(HANDLER_ATTRIBUTE);
    }

    @Override
    public Observation.@Nullable Context observation() {
        return (Observation.Context) attribute(ServerHttpObservationFilter.CURRENT_OBSERVATION_CONTEXT_ATTRIBUTE);
    }

    @Override
    public boolean hasResponseBegun() {
        try {
            return response.isCommitted();
        } catch (IllegalStateException recycled) {
            // Left-over work asked just as the request ended.
            return true;
        }
    }

    private @Nullable Object attribute(String name) {
        try {
            return request.getAttribute(name);
        } catch (IllegalStateException recycled) {
            return null;
        }
    }

    private static @Nullable String header(HttpServletRequest request, String name) {
        return request.getHeader(name) == null ? null : HttpCall.join(Collections.list(request.getHeaders(name)));
    }

    private static HttpServletRequest unwrap(HttpServletRequest request) {
        return request instanceof ServletRequestWrapper wrapper
                        && wrapper.getRequest() instanceof HttpServletRequest inner
                ? unwrap(inner)
                : request;
    }
}
