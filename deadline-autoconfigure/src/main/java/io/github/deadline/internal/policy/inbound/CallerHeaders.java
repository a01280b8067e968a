package io.github.deadline.internal.policy.inbound;

import static io.github.deadline.internal.policy.wire.HeaderValues.MALFORMED;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.policy.wire.HeaderValues;
import io.github.deadline.internal.policy.wire.WireFormat;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.HeaderFormat;
import io.github.deadline.properties.HeaderProperties;
import io.github.deadline.properties.InboundProperties;
import io.github.deadline.properties.InboundProperties.Trust;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads what a trusted caller asks for. */
final class CallerHeaders {

    /** No proxy holds a request this long, so an older stamp is in another unit or from a wrong clock. */
    private static final long LONGEST_PROXY_WAIT = TimeUnit.HOURS.toNanos(1);

    private static final int HEAVIEST = 1_000;

    private final Trust trust;
    private final boolean peerHidden;
    private final List<WireFormat> durations;
    private final @Nullable WireFormat absolute;
    private final boolean readsRequestStart;
    private final long skewNanos;
    private final InstantSource wallClock;
    private final IgnoredHeaders ignored;

    /**
     * A caller's terms. Both budgets count from the request's arrival, and may be unlimited.
     *
     * @param queuedNanos how long ago the request arrived, here or at a proxy
     * @param finish whether the work must be neither cut nor shed, in which case there is no budget
     * @param weight that of the caller's route
     * @param resumed whether an earlier call of the caller's request has been served
     */
    record Terms(
            long queuedNanos,
            long enforcedNanos,
            long advisoryNanos,
            int attempt,
            boolean finish,
            int weight,
            boolean resumed) {

        static Terms none(long queuedNanos) {
            return new Terms(queuedNanos, UNLIMITED, UNLIMITED, 1, false, 1, false);
        }
    }

    CallerHeaders(InboundProperties properties, BudgetRuntime runtime, InstantSource wallClock, boolean peerHidden) {
        HeaderProperties headers = properties.headers();
        this.peerHidden = peerHidden;
        this.trust = properties.trust();
        this.durations = headers.formats().stream()
                .map(format -> WireFormat.of(format, null))
                .toList();
        this.absolute = headers.absolute() == null
                ? null
                : WireFormat.of(HeaderFormat.EPOCH_MILLIS, headers.absolute(), wallClock);
        this.readsRequestStart = headers.requestStart();
        this.skewNanos = Nanos.of(headers.clockSkew());
        this.wallClock = wallClock;
        this.ignored = new IgnoredHeaders(runtime);
    }

    /** {@code queuedNanos} is how long the request has waited in this process. */
    Terms read(HttpCall call, long queuedNanos) {
        Reading reading = new Reading(call);
        long queued = readsRequestStart ? Math.max(queuedNanos, reading.sinceProxy()) : queuedNanos;
        if (reading.says(DeadlineHeaders.FINISH)) {
            return new Terms(queued, UNLIMITED, UNLIMITED, reading.attempt(), true, 1, false);
        }
        long enforced = UNLIMITED;
        long advisory = UNLIMITED;
        for (WireFormat format : durations) {
            long nanos = reading.smallest(format.header(), format.parser());
            if (nanos != UNLIMITED && isAdvisory(call, format)) {
                advisory = Math.min(advisory, nanos);
            } else {
                enforced = Math.min(enforced, nanos);
            }
        }
        if (absolute != null) {
            long nanos = Nanos.plus(reading.smallest(absolute.header(), absolute.parser()), skewNanos + queued);
            if (isAdvisory(call, absolute)) {
                advisory = Math.min(advisory, nanos);
            } else {
                enforced = Math.min(enforced, nanos);
            }
        }
        boolean budgeted = enforced != UNLIMITED;
        return new Terms(
                queued,
                enforced,
                advisory,
                reading.attempt(),
                false,
                budgeted ? reading.weight() : 1,
                budgeted && reading.says(DeadlineHeaders.RESUMED));
    }

    private static boolean isAdvisory(HttpCall call, WireFormat format) {
        String own = format.enforceHeader();
        return isFalse(call.header(DeadlineHeaders.ENFORCE))
                || (own != null && !own.equals(DeadlineHeaders.ENFORCE) && isFalse(call.header(own)));
    }

    private static boolean isFalse(@Nullable String header) {
        if (header == null) {
            return false;
        }
        for (String value : header.split(",", -1)) {
            if (!value.strip().equalsIgnoreCase("false")) {
                return false;
            }
        }
        return true;
    }

    private static long zeroIfTrue(String text) {
        return text.equalsIgnoreCase("true") ? 0 : text.equalsIgnoreCase("false") ? 1 : MALFORMED;
    }

    private static long negated(long value) {
        return value == MALFORMED ? value : -value;
    }

    /** One request's headers. Its addresses are examined only if it has a header to believe, and then once. */
    private final class Reading {

        private final HttpCall call;
        private @Nullable Boolean trusted;
        private long smallest;
        private boolean malformed;

        Reading(HttpCall call) {
            this.call = call;
        }

        long sinceProxy() {
            long earliest = smallest(DeadlineHeaders.REQUEST_START, text -> {
                long age = HeaderValues.sinceRequestStart(text, wallClock.instant());
                return age > LONGEST_PROXY_WAIT ? MALFORMED : negated(age);
            });
            return earliest == UNLIMITED ? 0 : -earliest - skewNanos;
        }

        boolean says(String flag) {
            return smallest(flag, CallerHeaders::zeroIfTrue) == 0;
        }

        int weight() {
            long weight = smallest(DeadlineHeaders.WEIGHT, HeaderValues::integer);
            return weight == UNLIMITED ? 1 : (int) Math.max(1, Math.min(weight, HEAVIEST));
        }

        int attempt() {
            long highest = -smallest(DeadlineHeaders.ATTEMPT, text -> negated(HeaderValues.integer(text)));
            return (int) Math.max(1, Math.min(highest, Integer.MAX_VALUE));
        }

        /** The smallest valid value of a header, or {@link Nanos#UNLIMITED}. */
        long smallest(String name, ToLongFunction<String> parser) {
            String header = call.header(name);
            if (header == null) {
                return UNLIMITED;
            }
            if (!isTrusted()) {
                ignored.untrusted(name);
                return UNLIMITED;
            }
            smallest = UNLIMITED;
            malformed = false;
            HeaderValues.parseEach(header, parser, this::accept);
            if (malformed) {
                ignored.malformed(name);
            }
            return smallest;
        }

        private void accept(long value) {
            if (value == MALFORMED) {
                malformed = true;
            } else {
                smallest = Math.min(smallest, value);
            }
        }

        private boolean isTrusted() {
            if (trusted == null) {
                trusted = trust == Trust.ALL || (trust == Trust.INTERNAL && isInternal());
            }
            return trusted;
        }

        private boolean isInternal() {
            return call.isInternal() && !(peerHidden && PrivateAddresses.isForwarded(call::header));
        }
    }
}
