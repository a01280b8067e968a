package io.github.deadline.internal.integration.idempotency;

import io.github.deadline.internal.policy.inbound.Reply;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Why a request to a keyed route was not run. No word of it comes from the caller. */
enum Reason {
    KEY_MISSING(400, "Bad Request", "This operation needs an Idempotency-Key header."),
    KEY_INVALID(400, "Bad Request", "Send one Idempotency-Key of 1 to 255 printable ASCII characters."),
    PAYLOAD_UNREADABLE(
            400, "Bad Request", "The multipart body is malformed, or this server does not parse such bodies."),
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

    Reason(int status, String title, String detail) {
        this.status = status;
        this.title = title;
        this.detail = detail;
    }

    Reply reply(@Nullable URI documentation) {
        Map<String, String> headers = new LinkedHashMap<>();
        Map<String, Object> members = new LinkedHashMap<>();
        if (this == IN_FLIGHT || this == STORE_UNAVAILABLE) {
            headers.put("Retry-After", "1");
        } else if (status == HttpServletResponse.SC_CONFLICT) {
            // The draft's 409 invites a retry, which would not help here.
            headers.put(DeadlineHeaders.RETRY, "no");
        }
        if (documentation != null) {
            headers.put("Link", "<" + documentation.toASCIIString() + ">; rel=\"describedby\"");
            members.put("type", documentation.toASCIIString());
        }
        members.put("reason", name().toLowerCase(Locale.ROOT).replace('_', '-'));
        return new Reply(status, title, detail, headers, members, true);
    }
}
