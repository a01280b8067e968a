package io.github.deadline.internal.policy.inbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** The RFC 9457 answer to an expiry. All its words are fixed, so it needs no JSON library and can leak nothing. */
public record Reply(int status, Map<String, String> headers, String problem) {

    static final String NONE = "none";
    static final String POSSIBLE = "possible";

    private static final int LONGEST_RETRY_AFTER_SECONDS = 3;

    /** They describe the answer that the handler was preparing. CORS, cookies and security headers still apply. */
    private static final Set<String> STALE_HEADERS = Set.of(
            "cache-control",
            "content-disposition",
            "content-encoding",
            "content-language",
            "content-length",
            "content-location",
            "content-range",
            "content-type",
            "etag",
            "expires",
            "last-modified",
            "location",
            "retry-after",
            "transfer-encoding");

    static Reply to(RequestState request, DeadlineExceededException expiry) {
        String effects = effects(request);
        boolean handlerRan = !request.handler().isAtDoor() || !effects.equals(NONE);
        // Some clients repeat a 503 unasked, so it is kept for requests that are safe to repeat.
        boolean unavailable = expiry.isRefusal() && (!handlerRan || request.isSafe());
        int status = unavailable ? 503 : 504;
        String phase = expiry.phaseName();

        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("Content-Type", "application/problem+json");
        headers.put("Cache-Control", "no-store");
        headers.put(DeadlineHeaders.EXCEEDED, phase);
        headers.put(DeadlineHeaders.EFFECTS, effects);
        if (unavailable) {
            int seconds = ThreadLocalRandom.current().nextInt(LONGEST_RETRY_AFTER_SECONDS) + 1;
            headers.put("Retry-After", Integer.toString(seconds));
        }

        String title = unavailable ? "Service Unavailable" : "Gateway Timeout";
        String detail = expiry.isRefusal() ? "The request was turned away early." : "The request's budget ran out.";
        String problem = "{\"type\":\"about:blank\",\"title\":\"" + title + "\",\"status\":" + status
                + ",\"detail\":\"" + detail + "\",\"phase\":\"" + phase
                + "\",\"budgetMs\":" + expiry.budget().toMillis() + ",\"effects\":\"" + effects + "\"}";
        return new Reply(status, headers, problem);
    }

    private static String effects(RequestState request) {
        if (request.hasChangedNothing()) {
            return NONE;
        }
        return request.mayHaveWritten() ? POSSIBLE : "none-seen";
    }

    /** Whether a header that was set before the expiry belongs on the reply. */
    public static boolean keeps(String header) {
        return !STALE_HEADERS.contains(header.toLowerCase(Locale.ROOT));
    }

    public byte[] body() {
        return problem.getBytes(StandardCharsets.UTF_8);
    }
}
