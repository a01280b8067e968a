package io.github.deadline.internal.policy.wire;

import static io.github.deadline.internal.policy.wire.HeaderValues.MALFORMED;
import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.HeaderFormat;
import io.grpc.Metadata;
import io.grpc.internal.GrpcUtil;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Scale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireFormatTest {

    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    private static final long DAY = 86_400_000 * MILLISECOND;
    private static final long LONGEST = Nanos.saturate(Long.MAX_VALUE);
    private static final Metadata.Key<String> GRPC_TEXT =
            Metadata.Key.of("grpc-timeout", Metadata.ASCII_STRING_MARSHALLER);

    @ParameterizedTest
    @CsvSource({
        "DEADLINE_REMAINING_MS, 250, PT0.25S",
        "DEADLINE_REMAINING_MS, +007, PT0.007S",
        "DEADLINE_REMAINING_MS, -3, -PT0.003S",
        "GRPC_TIMEOUT, 2H, PT2H",
        "GRPC_TIMEOUT, 2M, PT2M",
        "GRPC_TIMEOUT, 2m, PT0.002S",
        "GRPC_TIMEOUT, 0n, PT0S",
        "EXPECT_WITHIN, 3, PT3S",
        "EXPECT_WITHIN, .5, PT0.5S",
        "EXPECT_WITHIN, -0.25, -PT0.25S",
        "EXPECT_WITHIN, 1.0000000019, PT1.000000001S",
        "EPOCH_MILLIS, 1893499200250, PT0.25S",
        "RFC_3339, 2030-01-01t14:00:01.5+02:00, PT1.5S",
        "RFC_3339, 2030-01-01 11:59:59z, -PT1S"
    })
    void readsValuesAsPeersWriteThem(HeaderFormat format, String value, Duration expected) {
        assertThat(parse(format, value)).isEqualTo(expected.toNanos());
    }

    @ParameterizedTest
    @CsvSource({
        "DEADLINE_REMAINING_MS, ''",
        "DEADLINE_REMAINING_MS, -",
        "DEADLINE_REMAINING_MS, 1.5",
        "DEADLINE_REMAINING_MS, 1e3",
        "DEADLINE_REMAINING_MS, 250ms",
        "DEADLINE_REMAINING_MS, ٢٥٠",
        "GRPC_TIMEOUT, S",
        "GRPC_TIMEOUT, 100",
        "GRPC_TIMEOUT, 1s",
        "EXPECT_WITHIN, .",
        "EXPECT_WITHIN, 1.2.3",
        "EXPECT_WITHIN, 1.-2",
        "EXPECT_WITHIN, NaN",
        "RFC_3339, 2030-01-01T12:00:00",
        "RFC_3339, 2030-02-30T12:00:00Z"
    })
    void rejectsWhatIsNotInTheFormat(HeaderFormat format, String value) {
        assertThat(parse(format, value)).isEqualTo(MALFORMED);
    }

    @Property(seed = "1")
    void aWrittenBudgetReadsBackNoLongerAndBarelyShorter(
            @ForAll HeaderFormat format, @ForAll @LongRange(min = MILLISECOND, max = DAY) long nanos) {
        assertThat(parse(format, wire(format).printer().apply(nanos))).isBetween(nanos - MILLISECOND + 1, nanos);
    }

    @Property(seed = "2", tries = 3000)
    void anyTextIsMalformedOrSafeForArithmetic(@ForAll HeaderFormat format, @ForAll("nearMisses") String text) {
        for (long nanos : List.of(parse(format, text), HeaderValues.sinceRequestStart(text, NOW))) {
            assertThat(nanos == MALFORMED || Math.abs(nanos) <= LONGEST).isTrue();
        }
    }

    @Property(seed = "3")
    void wholeMillisecondsOfAnySizeSaturate(
            @ForAll @BigRange(min = "0", max = "9999999999999999999999") BigInteger ms) {
        long expected = ms.multiply(BigInteger.valueOf(MILLISECOND))
                .min(BigInteger.valueOf(LONGEST))
                .longValueExact();

        assertThat(parse(HeaderFormat.CONNECT_TIMEOUT_MS, ms.toString())).isEqualTo(expected);
        assertThat(parse(HeaderFormat.GRPC_TIMEOUT, ms + "m")).isEqualTo(expected);
        assertThat(parse(HeaderFormat.EXPECT_WITHIN, new BigDecimal(ms, 3).toPlainString()))
                .isEqualTo(expected);
    }

    @Property(seed = "4")
    void decimalSecondsAreExact(@ForAll @BigRange(min = "-100000", max = "100000") @Scale(9) BigDecimal seconds) {
        assertThat(parse(HeaderFormat.EXPECT_WITHIN, seconds.toPlainString()))
                .isEqualTo(seconds.movePointRight(9).longValueExact());
    }

    @Property(seed = "5")
    void anInstantMeansTheSameInEveryZone(
            @ForAll @LongRange(min = -DAY, max = DAY) long nanos, @ForAll @IntRange(min = -56, max = 56) int quarters) {
        String text = NOW.plusNanos(nanos)
                .atOffset(ZoneOffset.ofTotalSeconds(quarters * 900))
                .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME);

        assertThat(parse(HeaderFormat.RFC_3339, text)).isEqualTo(nanos);
    }

    @Property(seed = "6")
    void aProxysStampMeansTheSameInEveryUnit(
            @ForAll @LongRange(min = -100_000, max = 100_000) long ageMillis, @ForAll boolean prefixed) {
        long stamp = NOW.toEpochMilli() - ageMillis;

        for (String text : List.of(BigDecimal.valueOf(stamp, 3).toPlainString(), "" + stamp, stamp + "000")) {
            assertThat(HeaderValues.sinceRequestStart(prefixed ? "t=" + text : text, NOW))
                    .isEqualTo(ageMillis * MILLISECOND);
        }
    }

    @Property(seed = "7")
    void agreesWithGrpcJavaInBothDirections(@ForAll("everyMagnitude") long nanos) {
        Metadata theirs = new Metadata();
        theirs.put(GrpcUtil.TIMEOUT_KEY, nanos);
        Metadata ours = new Metadata();
        ours.put(GRPC_TEXT, wire(HeaderFormat.GRPC_TIMEOUT).printer().apply(nanos));

        assertThat(parse(HeaderFormat.GRPC_TIMEOUT, theirs.get(GRPC_TEXT))).isEqualTo(theirs.get(GrpcUtil.TIMEOUT_KEY));
        assertThat(ours.get(GrpcUtil.TIMEOUT_KEY)).isEqualTo(theirs.get(GrpcUtil.TIMEOUT_KEY));
    }

    @Provide
    Arbitrary<Long> everyMagnitude() {
        return Arbitraries.integers()
                .between(0, 58)
                .flatMap(bits -> Arbitraries.longs().between(1L << bits, (2L << bits) - 1));
    }

    @Provide
    Arbitrary<String> nearMisses() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(12),
                Arbitraries.strings().withChars("0123456789999.-+ HSmnt=:TZ").ofMaxLength(30),
                Arbitraries.strings().withChars("0199999.-").ofMaxLength(30),
                Arbitraries.of("+999999999-12-31T23:59:59-18:00", "-999999999-01-01T00:00:00+18:00"));
    }

    private static long parse(HeaderFormat format, String value) {
        return wire(format).parser().applyAsLong(value);
    }

    private static WireFormat wire(HeaderFormat format) {
        return WireFormat.of(format, "X-Due", InstantSource.fixed(NOW));
    }
}
