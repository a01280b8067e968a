package io.github.deadline.internal.outbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.Writes.Outcome;
import io.github.deadline.internal.wire.DeadlineHeaders;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a callee's reply, or the lack of one, says about the call. */
public final class Replies {

    private static final String EVENT_STREAM = "text/event-stream";

    private static final Pattern SECONDS = Pattern.compile("\\d+(?:\\.\\d+)?");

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
        String effects = headers.first(DeadlineHeaders.EFFECTS);
        if (effects != null && effects.strip().equalsIgnoreCase("none")) {
            return Outcome.DISCARDED;
        }
        if (status >= 500) {
            return Outcome.UNKNOWN;
        }
        // 307 and 308 ask for the same request elsewhere. Other redirects are how a form says that it succeeded.
        return status >= 400 || status == 307 || status == 308 ? Outcome.DISCARDED : Outcome.APPLIED;
    }

    /** What became of an unsafe call that got no reply. */
    static Outcome outcome(@Nullable Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof ConnectException
                    || cause instanceof UnknownHostException
                    || cause instanceof NoRouteToHostException) {
                return Outcome.DISCARDED;
            }
        }
        return Outcome.UNKNOWN;
    }

    /** Whether the reply to a keyed write says that an earlier request with its key is still running. */
    static boolean isInFlight(int status, HeaderReader headers) {
        return status == 409 && headers.first("Retry-After") != null;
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
        try {
            Instant date = DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
            return Math.max(0, Duration.between(Instant.now(), date).toMillis());
        } catch (DateTimeParseException malformed) {
            return 0;
        }
    }

    /** Whether the body is meant to have no end. */
    static boolean isStream(int status, HeaderReader headers) {
        String type = headers.first("Content-Type");
        return status == 101 || (type != null && type.regionMatches(true, 0, EVENT_STREAM, 0, EVENT_STREAM.length()));
    }
}
