package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;

/** Comes last, so that any request can be turned away for as long as its handler has not begun. */
public final class HandlerStartFilter implements Filter {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        InboundRequest inbound = DeadlineFilter.inbound(request);
        if (inbound != null) {
            inbound.enterHandler();
        }
        chain.doFilter(request, response);
    }
}
