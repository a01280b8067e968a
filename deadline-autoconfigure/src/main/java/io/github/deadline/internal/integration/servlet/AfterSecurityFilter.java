package io.github.deadline.internal.integration.servlet;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;

/**
 * Puts the deadline in force once Spring Security has let the request through. Were it in force before, a caller could
 * pick a budget that ends between the check of a password and the record of its failure.
 */
public final class AfterSecurityFilter implements Filter {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        InboundRequest inbound = DeadlineFilter.inbound(request);
        if (inbound == null) {
            chain.doFilter(request, response);
            return;
        }
        if (request.getDispatcherType() == DispatcherType.REQUEST) {
            inbound.checkArrival();
            inbound.enterHandler();
        }
        try (DeadlineScope scope = ThreadScope.open(inbound.budget())) {
            chain.doFilter(request, response);
        }
    }
}
