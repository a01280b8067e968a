package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/**
 * A finished request's answer, as the table keeps it.
 *
 * @param headers one {@code Name: value} a line
 * @param body for an {@link Kind#ERROR_PAGE}, its message
 */
@SuppressWarnings("ArrayRecordComponent") // Answers are never compared, and a copy of the body would be waste.
record Answer(Kind kind, int status, String headers, byte[] body) {

    /** The names are stored in the table. */
    enum Kind {
        /** The handler wrote it. */
        ANSWERED,
        /** The container rendered it, outside the filters, and does so again for a replay. */
        ERROR_PAGE,
        /** It was too large. */
        NOT_KEPT
    }

    static Answer bare(Kind kind, int status) {
        return new Answer(kind, status, "", new byte[0]);
    }

    void replay(HttpServletResponse response) throws IOException {
        Set<String> seen = new HashSet<>();
        headers.lines().map(line -> line.split(": ", 2)).forEach(header -> {
            if (seen.add(header[0])) {
                response.setHeader(header[0], header[1]);
            } else {
                response.addHeader(header[0], header[1]);
            }
        });
        response.setHeader("Idempotent-Replayed", "true");
        if (status >= 500) {
            response.setHeader(DeadlineHeaders.RETRY, "no");
        }
        if (kind != Kind.ERROR_PAGE) {
            response.setStatus(status);
            response.getOutputStream().write(body);
        } else if (body.length > 0) {
            response.sendError(status, new String(body, UTF_8));
        } else {
            response.sendError(status);
        }
    }
}
