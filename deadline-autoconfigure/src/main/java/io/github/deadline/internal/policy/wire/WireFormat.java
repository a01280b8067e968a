package io.github.deadline.internal.policy.wire;

import io.github.deadline.internal.budget.Forwarded;
import io.github.deadline.properties.HeaderFormat;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way to carry a budget in a header, in both directions.
 *
 * @param enforceHeader the header whose value {@code false} makes the budget advisory, if the format has one
 * @param parser from one value to the nanoseconds left, or {@link HeaderValues#MALFORMED}
 * @param printer from the nanoseconds left to a value, rounding down
 */
public record WireFormat(
        String header, @Nullable String enforceHeader, ToLongFunction<String> parser, LongFunction<String> printer) {

    /** Every fixed name that carries a budget or qualifies one. A gateway removes them before it writes its own. */
    public static final List<String> BUDGET_HEADERS = Stream.concat(
                    Arrays.stream(HeaderFormat.values())
                            .filter(format -> !format.isAbsolute())
                            .flatMap(format -> of(format, null).headers().stream()),
                    Stream.of(
                            DeadlineHeaders.REQUEST_START,
                            DeadlineHeaders.FINISH,
                            DeadlineHeaders.WEIGHT,
                            DeadlineHeaders.RESUMED))
            .toList();

    /** {@code header} names an absolute format's header. The others have their own, and ignore it. */
    public static WireFormat of(HeaderFormat format, @Nullable String header) {
        return of(format, header, InstantSource.system());
    }

    public static WireFormat of(HeaderFormat format, @Nullable String header, InstantSource wallClock) {
        return switch (format) {
            case DEADLINE_REMAINING_MS -> millis(DeadlineHeaders.REMAINING, DeadlineHeaders.ENFORCE);
            case CONNECT_TIMEOUT_MS -> millis("Connect-Timeout-Ms", null);
            case X_YATAXI_CLIENT_TIMEOUTMS -> millis("X-YaTaxi-Client-TimeoutMs", null);
            case X_ENVOY_EXPECTED_RQ_TIMEOUT_MS -> millis("x-envoy-expected-rq-timeout-ms", null);
            case GRPC_TIMEOUT ->
                new WireFormat("grpc-timeout", null, HeaderValues::grpcTimeout, HeaderValues::toGrpcTimeout);
            case EXPECT_WITHIN ->
                new WireFormat(
                        "Expect-Within", "Expect-Within-Enforced", HeaderValues::seconds, HeaderValues::toSeconds);
            case EPOCH_MILLIS, RFC_3339 ->
                new WireFormat(
                        Objects.requireNonNull(header, "An absolute format needs a header name"),
                        null,
                        text -> HeaderValues.untilInstant(text, wallClock.instant()),
                        nanos -> print(wallClock.instant().plusNanos(nanos), format));
        };
    }

    /** The names that {@link #write} may set. */
    public List<String> headers() {
        return enforceHeader == null ? List.of(header) : List.of(header, enforceHeader);
    }

    /** False for an advisory budget that a callee would take for an enforced one. */
    public boolean canSay(Forwarded budget) {
        return !budget.advisory() || enforceHeader != null;
    }

    /** Sets the headers for {@code budget}, if the format can say it. */
    public void write(Forwarded budget, BiConsumer<String, String> setHeader) {
        if (canSay(budget)) {
            setHeader.accept(header, printer.apply(budget.nanos()));
        }
        if (budget.advisory() && enforceHeader != null) {
            setHeader.accept(enforceHeader, "false");
        }
    }

    private static WireFormat millis(String header, @Nullable String enforceHeader) {
        return new WireFormat(header, enforceHeader, HeaderValues::millis, HeaderValues::toMillis);
    }

    private static String print(Instant instant, HeaderFormat format) {
        return format == HeaderFormat.EPOCH_MILLIS
                ? Long.toString(instant.toEpochMilli())
                : instant.truncatedTo(ChronoUnit.MILLIS).toString();
    }
}
