package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;

/** Why a request to a keyed route was not run, as an RFC 9457 problem. No word of it comes from the caller. */
enum Problem {
    KEY_MISSING(400, "Bad Request", "This operation needs an Idempotency-Key header."),
    KEY_INVALID(400, "Bad Request", "Send one Idempotency-Key of 1 to 255 printable ASCII characters."),
    PAYLOAD_UNREADABLE(400, "Bad Request", "The multipart body is malformed or over the limit on uploads."),
    IN_FLIGHT(409, "Conflict", "A request with this Idempotency-Key is still running. Ask again shortly."),
    OUTCOME_UNKNOWN(409, "Conflict", "A request with this Idempotency-Key left no answer, and may have taken effect."),
    ANSWER_NOT_KEPT(409, "Conflict", "A request with this Idempotency-Key finished, with an answer too large to keep."),
    CALLER_DIFFERS(
            409,
            "Conflict",
            "This Idempotency-Key is taken by a request that may have had other credentials, so nothing was run. If"
                    + " that request was yours, it may have taken effect."),
    PAYLOAD_TOO_LARGE(413, "Content Too Large", "The body is too large for a request with an Idempotency-Key."),
    PAYLOAD_DIFFERS(422, "Unprocessable Content", "This Idempotency-Key was used with another payload."),
    STORE_UNAVAILABLE(503, "Service Unavailable", "The Idempotency-Key could not be checked, so nothing was run.");

    private final int status;
    private final String title;
    private final String detail;

    Problem(int status, String title, String detail) {
        this.status = status;
        this.title = title;
        this.detail = detail;
    }

    void send(HttpServletResponse response, @Nullable URI documentation) throws IOException {
        response.setStatus(status);
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        if (this == IN_FLIGHT || this == STORE_UNAVAILABLE) {
            response.setHeader("Retry-After", "1");
        } else if (status == HttpServletResponse.SC_CONFLICT) {
            // The draft's 409 invites a retry, which would not help here.
            response.setHeader(DeadlineHeaders.RETRY, "no");
        }
        String type = documentation == null ? "about:blank" : documentation.toASCIIString();
        if (documentation != null) {
            response.addHeader("Link", "<" + type + ">; rel=\"describedby\"");
        }
        String reason = name().toLowerCase(Locale.ROOT).replace('_', '-');
        String problem = "{\"type\":\"" + type + "\",\"title\":\"" + title + "\",\"status\":" + status
                + ",\"detail\":\"" + detail + "\",\"reason\":\"" + reason + "\"}";
        response.getOutputStream().write(problem.getBytes(UTF_8));
    }
}
