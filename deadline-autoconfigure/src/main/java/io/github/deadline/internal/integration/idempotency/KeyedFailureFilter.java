package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * Settles the key of a request whose handler threw. It sits outermost, since only there is it known whether the
 * exception became Spring Security's 403, an expiry's 504 or the container's 500.
 */
public final class KeyedFailureFilter implements Filter {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        int status = HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
        try {
            chain.doFilter(request, response);
            status = ((HttpServletResponse) response).getStatus();
        } finally {
            KeyedRun run = KeyedRun.of(request);
            if (run != null && run.hasThrown()) {
                run.failed(status);
            }
        }
    }
}
