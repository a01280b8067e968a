package io.github.deadline.internal.integration.grpc;

import io.github.deadline.DeadlineExceededException;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How budgets and expiries are spelt in gRPC's metadata and statuses. */
final class GrpcWire {

    static final String TIMEOUT = "grpc-timeout";
    static final String EXCEEDED = "deadline-exceeded";
    static final String EFFECTS = "deadline-effects";

    /** The header takes at most eight digits. */
    private static final long LONGEST_TIMEOUT = 99_999_999;

    private GrpcWire() {}

    /** Looks a header up by its HTTP name. Repeated values are joined by commas. */
    static Function<String, @Nullable String> reader(Metadata metadata) {
        Set<String> present = metadata.keys();
        return name -> {
            Iterable<String> values =
                    present.contains(name.toLowerCase(Locale.ROOT)) ? metadata.getAll(key(name)) : null;
            return values == null ? null : String.join(",", values);
        };
    }

    static void set(Metadata metadata, String name, String value) {
        Metadata.Key<String> key = key(name);
        metadata.discardAll(key);
        metadata.put(key, value);
    }

    static void remove(Metadata metadata, String name) {
        metadata.discardAll(key(name));
    }

    static String timeout(long millis) {
        return millis <= LONGEST_TIMEOUT
                ? Math.max(0, millis) + "m"
                : Math.min(TimeUnit.MILLISECONDS.toMinutes(millis), LONGEST_TIMEOUT) + "M";
    }

    /** Whether the status turns a call down for what it asked, as an HTTP 4xx does. */
    static boolean isRejection(Status status) {
        return switch (status.getCode()) {
            case INVALID_ARGUMENT,
                    NOT_FOUND,
                    ALREADY_EXISTS,
                    FAILED_PRECONDITION,
                    OUT_OF_RANGE,
                    PERMISSION_DENIED,
                    UNAUTHENTICATED,
                    UNIMPLEMENTED -> true;
            default -> false;
        };
    }

    /** Clients repeat {@code UNAVAILABLE} unasked, so it is kept for a refusal of work that has changed nothing. */
    static Status statusOf(DeadlineExceededException expiry, boolean changedNothing) {
        Status status = expiry.isRefusal() && changedNothing ? Status.UNAVAILABLE : Status.DEADLINE_EXCEEDED;
        String what = expiry.isRefusal() ? "The call was turned away early" : "The budget ran out";
        return status.withDescription(what + " in phase " + expiry.phaseName()).withCause(expiry);
    }

    private static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }
}
