package io.github.deadline.internal.time;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lengths of time as plain {@code long}s, which keeps allocation off the request path. */
public final class Nanos {

    /** No limit. It is the largest value, so {@link Math#min} picks the tighter of two limits. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    public static final long MILLISECOND = 1_000_000;

    /** Longer than any wait, and short enough that a few can be added without overflow. */
    private static final long LONGEST = TimeUnit.DAYS.toNanos(30 * 365);

    private Nanos() {}

    /** The length of {@code duration}, saturated, or {@link #UNLIMITED} for {@code null}. */
    public static long of(@Nullable Duration duration) {
        return duration == null ? UNLIMITED : saturate(TimeUnit.NANOSECONDS.convert(duration));
    }

    /** Brings a finite length into the range where arithmetic is safe. */
    public static long saturate(long nanos) {
        return Math.max(-LONGEST, Math.min(nanos, LONGEST));
    }

    /** Moves a limit by a finite amount. No limit stays no limit. */
    public static long plus(long limit, long nanos) {
        return limit == UNLIMITED ? UNLIMITED : limit + nanos;
    }

    /** A fraction of a limit. No limit stays no limit, and an overrun is not scaled. */
    public static long share(long limit, double share) {
        return limit == UNLIMITED || limit <= 0 || share == 1 ? limit : (long) (limit * share);
    }
}
