package io.github.deadline.internal.policy.wire;

import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;

/** The syntax of header values. Parsers take any text, never throw, and saturate. Lengths are in nanoseconds. */
public final class HeaderValues {

    /** What a parser returns for text that is not in its format. */
    public static final long MALFORMED = Long.MIN_VALUE;

    private static final long SECOND = 1000 * Nanos.MILLISECOND;

    private static final String GRPC_LETTERS = "numSMH";
    private static final List<TimeUnit> GRPC_UNITS = List.of(
            TimeUnit.NANOSECONDS,
            TimeUnit.MICROSECONDS,
            TimeUnit.MILLISECONDS,
            TimeUnit.SECONDS,
            TimeUnit.MINUTES,
            TimeUnit.HOURS);
    private static final long GRPC_LARGEST = 99_999_999;

    /** A stamp below this is in seconds: as milliseconds it would be from 1973, as seconds it is from 5138. */
    private static final long EPOCH_SECONDS_LIMIT = 100_000_000_000L;

    private HeaderValues() {}

    /** Parses each comma-separated part of a header, without the spaces around it. */
    public static void parseEach(String header, ToLongFunction<String> parser, LongConsumer results) {
        int from = 0;
        for (int comma = header.indexOf(','); comma >= 0; comma = header.indexOf(',', from)) {
            results.accept(parser.applyAsLong(header.substring(from, comma).strip()));
            from = comma + 1;
        }
        results.accept(parser.applyAsLong(header.substring(from).strip()));
    }

    /** A whole number, which may have a sign. */
    public static long integer(String text) {
        boolean negative = text.startsWith("-");
        long value = digits(text, negative || text.startsWith("+") ? 1 : 0, text.length());
        return negative && value != MALFORMED ? -value : value;
    }

    static long millis(String text) {
        return length(integer(text), TimeUnit.MILLISECONDS);
    }

    static String toMillis(long nanos) {
        return Long.toString(nanos / Nanos.MILLISECOND);
    }

    static long seconds(String text) {
        long nanos = decimalSeconds(text);
        return nanos == MALFORMED ? nanos : Nanos.saturate(nanos);
    }

    static String toSeconds(long nanos) {
        long millis = nanos / Nanos.MILLISECOND;
        return millis / 1000 + "." + Long.toString(1000 + millis % 1000).substring(1);
    }

    static long grpcTimeout(String text) {
        int last = text.length() - 1;
        int unit = last < 0 ? -1 : GRPC_LETTERS.indexOf(text.charAt(last));
        return unit < 0 ? MALFORMED : length(integer(text.substring(0, last)), GRPC_UNITS.get(unit));
    }

    /** Uses the finest unit that fits, as gRPC's own libraries do. */
    static String toGrpcTimeout(long nanos) {
        int unit = 0;
        while (GRPC_UNITS.get(unit).convert(nanos, TimeUnit.NANOSECONDS) > GRPC_LARGEST) {
            unit++;
        }
        return GRPC_UNITS.get(unit).convert(nanos, TimeUnit.NANOSECONDS) + GRPC_LETTERS.substring(unit, unit + 1);
    }

    /** The time from {@code now} until an instant in epoch milliseconds or RFC 3339. */
    static long untilInstant(String text, Instant now) {
        long epochMillis = integer(text);
        try {
            Instant instant = epochMillis != MALFORMED
                    ? Instant.ofEpochMilli(epochMillis)
                    : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
            return between(now, instant);
        } catch (DateTimeParseException notAnInstant) {
            return MALFORMED;
        }
    }

    /** The time from an {@code X-Request-Start} stamp until {@code now}. The stamp's size tells its unit. */
    public static long sinceRequestStart(String text, Instant now) {
        String stamp = text.startsWith("t=") ? text.substring(2) : text;
        long number = digits(stamp, 0, stamp.length());
        long epochNanos;
        if (number < EPOCH_SECONDS_LIMIT) {
            epochNanos = decimalSeconds(stamp);
        } else if (number < EPOCH_SECONDS_LIMIT * 1000) {
            epochNanos = TimeUnit.MILLISECONDS.toNanos(number);
        } else {
            epochNanos = TimeUnit.MICROSECONDS.toNanos(number);
        }
        return epochNanos < 0 ? MALFORMED : between(Instant.EPOCH.plusNanos(epochNanos), now);
    }

    private static long between(Instant from, Instant to) {
        return Nanos.of(Duration.ofSeconds(to.getEpochSecond() - from.getEpochSecond(), to.getNano() - from.getNano()));
    }

    private static long decimalSeconds(String text) {
        int point = text.indexOf('.');
        long whole = integer(point < 0 ? text : text.substring(0, point) + "0");
        if (whole == MALFORMED || (point >= 0 && digits(text, point + 1, text.length()) == MALFORMED)) {
            return MALFORMED;
        }
        long fraction = point < 0 ? 0 : digits(text.substring(point + 1) + "00000000", 0, 9);
        long seconds = Math.min(Math.abs(point < 0 ? whole : whole / 10), Long.MAX_VALUE / SECOND - 1);
        long nanos = seconds * SECOND + fraction;
        return text.startsWith("-") ? -nanos : nanos;
    }

    private static long length(long amount, TimeUnit unit) {
        return amount == MALFORMED ? MALFORMED : Nanos.saturate(unit.toNanos(amount));
    }

    /** Unlike {@link Long#parseLong}, it takes ASCII digits only, saturates, and makes bad input cost no exception. */
    private static long digits(String text, int from, int to) {
        long value = from < to ? 0 : MALFORMED;
        for (int index = from; index < to; index++) {
            int digit = text.charAt(index) - '0';
            if (digit < 0 || digit > 9) {
                return MALFORMED;
            }
            value = value > (Long.MAX_VALUE - digit) / 10 ? Long.MAX_VALUE : value * 10 + digit;
        }
        return value;
    }
}
