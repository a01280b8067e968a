package io.github.deadline.internal.servlet;

import io.github.deadline.internal.inbound.InboundRequest;
import io.github.deadline.internal.wire.DeadlineHeaders;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;

/** Adds {@code Deadline-Retry: no} as the status is set, since the response may be committed right after. */
final class RetryAdvisingResponse extends HttpServletResponseWrapper {

    private final InboundRequest inbound;

    RetryAdvisingResponse(HttpServletResponse response, InboundRequest inbound) {
        super(response);
        this.inbound = inbound;
    }

    @Override
    public void setStatus(int status) {
        advise(status);
        super.setStatus(status);
    }

    @Override
    public void sendError(int status) throws IOException {
        advise(status);
        super.sendError(status);
    }

    @Override
    public void sendError(int status, String message) throws IOException {
        advise(status);
        super.sendError(status, message);
    }

    void advise(int status) {
        if (inbound.forbidsRetry(status)) {
            setHeader(DeadlineHeaders.RETRY, "no");
        }
    }
}
