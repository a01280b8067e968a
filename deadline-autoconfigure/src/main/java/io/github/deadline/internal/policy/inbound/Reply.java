package io.github.deadline.internal.policy.inbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An error that the starter answers by itself, in whatever form it is sent. All its words are fixed, so it can leak
 * nothing.
 *
 * @param members those of the RFC 9457 problem beside its title, status and detail
 * @param turnedAway whether the request was refused, as many may be at once, and did not use its budget up
 */
public record Reply(
        int status,
        String title,
        String detail,
        Map<String, String> headers,
        Map<String, Object> members,
        boolean turnedAway) {

    /** A page from another origin can read only the headers that are named to it. */
    public static final String EXPOSED_HEADERS =
            String.join(", ", "Retry-After", DeadlineHeaders.EXCEEDED, DeadlineHeaders.EFFECTS, DeadlineHeaders.RETRY);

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

    static Reply to(RequestState request, String method, DeadlineExceededException expiry) {
        String effects = effects(request);
        boolean handlerRan = !request.handler().isAtDoor() || !effects.equals(NONE);
        // Some clients repeat a 503 unasked, so it is kept for requests that are safe to repeat.
        boolean unavailable = expiry.isRefusal() && (!handlerRan || request.isSafe());
        int status = unavailable ? 503 : 504;
        String phase = expiry.phaseName();

        Map<String, String> headers = new LinkedHashMap<>();

        headers.put("Cache-Control", "no-store");
        headers.put(DeadlineHeaders.EXCEEDED, phase);
        headers.put(DeadlineHeaders.EFFECTS, effects);
        if (method.equals("GET")) {
            headers.put(DeadlineHeaders.METHOD, method);
        }
        if (unavailable) {
            int seconds = ThreadLocalRandom.current().nextInt(LONGEST_RETRY_AFTER_SECONDS) + 1;
            headers.put("Retry-After", Integer.toString(seconds));
        }

        String title = unavailable ? "Service Unavailable" : "Gateway Timeout";
        String detail = expiry.isRefusal() ? "The request was turned away early." : "The request's budget ran out.";
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("phase", phase);
        members.put("budgetMs", expiry.budget().toMillis());
        members.put("effects", effects);
        return new Reply(status, title, detail, headers, members, expiry.isRefusal() || !handlerRan);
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
}
