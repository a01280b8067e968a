package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** Keeps {@code Deadline-Retry} and {@code Deadline-Effects} true as a reply is made, which may commit it. */
final class AdvisingResponse extends HttpServletResponseWrapper {

    private final InboundRequest inbound;

    /** The wrapper of an earlier filter, if there is one. */
    private final @Nullable HttpServletResponseWrapper own;

    private UnclosedBodies.@Nullable Writer writer;
    private UnclosedBodies.@Nullable Stream stream;

    private AdvisingResponse(
            HttpServletResponse response, @Nullable HttpServletResponseWrapper own, InboundRequest inbound) {
        super(response);
        this.own = own;
        this.inbound = inbound;
    }

    /** Goes beneath the application's own wrapper, to which its later code may cast the response. */
    static AdvisingResponse insertInto(HttpServletResponse response, InboundRequest inbound) {
        if (response instanceof HttpServletResponseWrapper own
                && own.getResponse() instanceof HttpServletResponse beneath) {
            AdvisingResponse advising = new AdvisingResponse(beneath, own, inbound);
            own.setResponse(advising);
            return advising;
        }
        return new AdvisingResponse(response, null, inbound);
    }

    HttpServletResponse outermost() {
        return own != null ? own : this;
    }

    void remove() {
        if (own != null) {
            own.setResponse(getResponse());
        }
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        PrintWriter beneath = super.getWriter();
        if (inbound.hasDeadline() && (writer == null || !writer.wraps(beneath))) {
            writer = new UnclosedBodies.Writer(beneath, inbound);
        }
        return writer != null ? writer : beneath;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        ServletOutputStream beneath = super.getOutputStream();
        if (inbound.hasDeadline() && (stream == null || !stream.wraps(beneath))) {
            stream = new UnclosedBodies.Stream(beneath, inbound);
        }
        return stream != null ? stream : beneath;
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

    @Override
    public void setHeader(String name, String value) {
        super.setHeader(name, checked(name, value));
    }

    @Override
    public void addHeader(String name, String value) {
        if (DeadlineHeaders.EFFECTS.equalsIgnoreCase(name)) {
            setHeader(name, value);
        } else {
            super.addHeader(name, value);
        }
    }

    private @Nullable String checked(String name, @Nullable String value) {
        return value != null && DeadlineHeaders.EFFECTS.equalsIgnoreCase(name) ? inbound.effectsFor(value) : value;
    }

    /** Call it only once the handler has returned. */
    static void adviseEffects(InboundRequest inbound, HttpServletResponse response) {
        if (inbound.callerAsksEffects() && !response.isCommitted()) {
            String effects = inbound.effectsFor(response.getHeader(DeadlineHeaders.EFFECTS));
            if (effects != null) {
                response.setHeader(DeadlineHeaders.EFFECTS, effects);
            }
        }
    }

    void advise(int status) {
        if (inbound.forbidsRetry(status)) {
            setHeader(DeadlineHeaders.RETRY, "no");
        }
    }
}
