package io.github.deadline.internal.reporting;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** Adds {@code Server-Timing} as the body is about to start, which is the last moment that is sure to be in time. */
public final class ServerTimingFilter extends HttpFilter {

    private static final long serialVersionUID = 1L;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        TimedResponse timed = new TimedResponse(request, response);
        chain.doFilter(request, timed);
        if (!request.isAsyncStarted()) {
            timed.addTiming();
        }
    }

    private static final class TimedResponse extends HttpServletResponseWrapper {

        /** The value that was added, kept across dispatches so that a reply has only one. */
        private static final String ADDED = TimedResponse.class.getName();

        private final HttpServletRequest request;

        TimedResponse(HttpServletRequest request, HttpServletResponse response) {
            super(response);
            this.request = request;
        }

        @Override
        public ServletOutputStream getOutputStream() throws IOException {
            addTiming();
            return super.getOutputStream();
        }

        @Override
        public PrintWriter getWriter() throws IOException {
            addTiming();
            return super.getWriter();
        }

        @Override
        public void flushBuffer() throws IOException {
            addTiming();
            super.flushBuffer();
        }

        @Override
        public void sendRedirect(String location) throws IOException {
            addTiming();
            super.sendRedirect(location);
        }

        void addTiming() {
            if (!isCommitted()
                    && request.getAttribute(InboundRequest.ATTRIBUTE) instanceof InboundRequest inbound
                    && !hasTiming(request.getAttribute(ADDED))) {
                String timing = ServerTiming.of(inbound.budget());
                request.setAttribute(ADDED, timing);
                addHeader(ServerTiming.HEADER, timing);
            }
        }

        private boolean hasTiming(@Nullable Object added) {
            return added instanceof String timing
                    && getHeaders(ServerTiming.HEADER).contains(timing);
        }
    }
}
