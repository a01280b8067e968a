package io.github.deadline.internal.integration.servlet;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.inbound.Reply;
import io.github.deadline.internal.time.Nanos;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** Puts a {@link Reply} in place of whatever an uncommitted response holds. */
final class ServletReplies {

    private static final int MOST_PAUSES = 5;

    private ServletReplies() {}

    static void giveUp(
            InboundRequest inbound, Throwable failure, DeadlineExceededException expiry, HttpServletResponse response)
            throws IOException {
        // A task fails its future just before it ends, and while it runs the reply could only say "possible".
        RequestState request = inbound.budget().request();
        for (int pause = 0; pause < MOST_PAUSES && request.handler().hasTasks(); pause++) {
            LockSupport.parkNanos(Nanos.MILLISECOND);
        }
        send(inbound.giveUp(failure, expiry), response);
    }

    private static void send(Reply reply, HttpServletResponse response) throws IOException {
        // Only a reset removes headers and frees the output stream from a writer, so those to keep are put back.
        Map<String, List<String>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : response.getHeaderNames()) {
            if (Reply.keeps(name)) {
                kept.put(name, List.copyOf(response.getHeaders(name)));
            }
        }
        response.reset();
        kept.forEach((name, values) -> {
            response.setHeader(name, values.get(0));
            values.stream().skip(1).forEach(value -> response.addHeader(name, value));
        });

        byte[] body = reply.body();
        response.setStatus(reply.status());
        reply.headers().forEach(response::setHeader);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
