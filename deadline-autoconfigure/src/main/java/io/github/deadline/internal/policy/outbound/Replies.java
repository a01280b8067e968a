package io.github.deadline.internal.policy.outbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.Writes.Outcome;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a callee's reply, or the lack of one, says about the call. */
public final class Replies {

    private static final String EVENT_STREAM = "text/event-stream";

    private static final Pattern SECONDS = Pattern.compile("\\d+(?:\\.\\d+)?");

    /** The headers with which this starter, userver and Palantir's services mark an expiry, whatever its status. */
    private static final List<String> EXPIRY_MARKS =
            List.of(DeadlineHeaders.EXCEEDED, "X-YaTaxi-Deadline-Expired", "Deadline-Expired-Reason");

    /** A call that got no connection, by name because each client is optional. Netty's is a ConnectException. */
    private static final Set<String> NO_CONNECTION = Set.of(
            "java.net.http.HttpConnectTimeoutException",
            "org.apache.hc.client5.http.ConnectTimeoutException",
            "org.apache.hc.core5.http.ConnectionRequestTimeoutException");

    /** The JDK's sockets and Jetty tell a connect timeout from a read timeout only by the message. */
    private static final Pattern CONNECT_TIMEOUT =
            Pattern.compile("connect (timed out|timeout)", Pattern.CASE_INSENSITIVE);

    /** Cause chains can be circular. */
    private static final int DEEPEST_CAUSE = 8;

    private Replies() {}

    /** The expiry or refusal that a reply reports, if any. A reply does not say how long the budget was. */
    public static @Nullable DeadlineExceededException expiry(int status, HeaderReader headers) {
        if ((status != 503 && status != 504) || headers.first(DeadlineHeaders.EXCEEDED) == null) {
            return null;
        }
        return status == 503
                ? Expiries.refusedByCallee(Duration.ZERO)
                : Expiries.expired(Phase.HTTP, Duration.ZERO, "", null);
    }

    /** What became of an unsafe call that got this reply. */
    static Outcome outcome(int status, HeaderReader headers) {
        if (deniesEffects(headers)) {
            return Outcome.DISCARDED;
        }
        if (status >= 500 || (status >= 400 && isNoRejection(status, headers))) {
            return Outcome.UNKNOWN;
        }
        // 307 and 308 ask for the same request elsewhere. Other redirects are how a form says that it succeeded.
        return status >= 400 || status == 307 || status == 308 ? Outcome.DISCARDED : Outcome.APPLIED;
    }

    /** Whether a rejection could be that of the page to which a successful write redirected the transport. */
    static boolean mayFollowWrite(int status, HeaderReader headers) {
        return switch (status) {
            case 401, 403, 404, 405, 406, 410, 429 -> !deniesEffects(headers);
            default -> false;
        };
    }

    /** The word of a page that the write has redirected to says nothing of the write. */
    private static boolean deniesEffects(HeaderReader headers) {
        String effects = headers.first(DeadlineHeaders.EFFECTS);
        return effects != null
                && effects.strip().equalsIgnoreCase("none")
                && headers.first(DeadlineHeaders.METHOD) == null;
    }

    /** Whether a 4xx says that work was broken off, or that an earlier delivery of the call may have taken effect. */
    private static boolean isNoRejection(int status, HeaderReader headers) {
        return switch (status) {
            // A timeout, a failure further down, userver's expiry, and a cancellation.
            case 408, 424, 498, 499 -> true;
            default ->
                (status == 409 && forbidsRetry(headers))
                        || EXPIRY_MARKS.stream().anyMatch(name -> headers.first(name) != null);
        };
    }

    /** What became of an unsafe call that got no reply. */
    static Outcome outcome(@Nullable Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (isFailureToConnect(cause)) {
                return Outcome.DISCARDED;
            }
        }
        return Outcome.UNKNOWN;
    }

    private static boolean isFailureToConnect(Throwable failure) {
        return failure instanceof ConnectException
                || failure instanceof UnknownHostException
                || failure instanceof NoRouteToHostException
                || NO_CONNECTION.contains(failure.getClass().getName())
                || (failure instanceof SocketTimeoutException
                        && CONNECT_TIMEOUT
                                .matcher(String.valueOf(failure.getMessage()))
                                .matches());
    }

    /**
     * Whether the reply to a keyed write may say that an earlier request with its key is still running. The draft gives
     * that 409 no header of its own, so any counts unless the callee marks it as final.
     */
    static boolean isInFlight(int status, HeaderReader headers) {
        return status == 409 && headers.first("Idempotent-Replayed") == null && !forbidsRetry(headers);
    }

    private static boolean forbidsRetry(HeaderReader headers) {
        String retry = headers.first(DeadlineHeaders.RETRY);
        return retry != null && retry.strip().equalsIgnoreCase("no");
    }

    /** Whether the status counts against the callee. */
    static boolean isFailure(int status) {
        return status >= 500 || isTransient(status);
    }

    /** Whether the same request may fare better in a moment. */
    static boolean isTransient(int status) {
        return switch (status) {
            case 408, 429, 500, 502, 503, 504 -> true;
            default -> false;
        };
    }

    /** The wait that {@code Retry-After} asks for, in seconds or as a date. 0 if it is absent or malformed. */
    static long retryAfterMillis(@Nullable String value) {
        if (value == null) {
            return 0;
        }
        String text = value.strip();
        if (SECONDS.matcher(text).matches()) {
            return (long) (Double.parseDouble(text) * 1000);
        }
        Instant now = Instant.now();
        for (DateTimeFormatter format : httpDates(now)) {
            try {
                return Math.max(
                        0,
                        Duration.between(now, format.parse(text, Instant::from)).toMillis());
            } catch (DateTimeParseException otherForm) {
                // The next form may fit.
            }
        }
        return 0;
    }

    /** The three forms of RFC 9110: today's, RFC 850's with a year at most 50 years ahead, and that of asctime. */
    private static List<DateTimeFormatter> httpDates(Instant now) {
        return List.of(
                DateTimeFormatter.RFC_1123_DATE_TIME,
                new DateTimeFormatterBuilder()
                        .appendPattern("EEEE, dd-MMM-")
                        .appendValueReduced(
                                ChronoField.YEAR,
                                2,
                                2,
                                now.atZone(ZoneOffset.UTC).getYear() - 49)
                        .appendPattern(" HH:mm:ss 'GMT'")
                        .toFormatter(Locale.US)
                        .withZone(ZoneOffset.UTC),
                DateTimeFormatter.ofPattern("EEE MMM [ ]d HH:mm:ss uuuu", Locale.US)
                        .withZone(ZoneOffset.UTC));
    }

    /** Whether the body is meant to have no end. */
    static boolean isStream(int status, HeaderReader headers) {
        String type = headers.first("Content-Type");
        return status == 101 || (type != null && type.regionMatches(true, 0, EVENT_STREAM, 0, EVENT_STREAM.length()));
    }
}
