package io.github.deadline.internal.reporting;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why borrowers wait, in plain words.
 *
 * @param cause one of a fixed set, for machines
 * @param largerPoolHelps null where the figures cannot tell
 */
public record PoolVerdict(
        String cause, String explanation, @Nullable Boolean largerPoolHelps) {

    /** Above this, random arrivals queue noticeably. */
    private static final double COMFORTABLE_UTILIZATION = 0.7;

    /** Less growth than this is noise. */
    private static final double NOTABLE_GROWTH = 1.5;

    /** {@code calm} is the load when the pool last had no queue, if it ever was so. */
    static PoolVerdict of(PoolTally tally, PoolLoad load, @Nullable PoolLoad calm, int size, boolean queueing) {
        if (tally.holds.getTotalCount() == 0 && (queueing || tally.isContended())) {
            return verdict(
                    "none-returned",
                    false,
                    "Borrowers wait, but no connection has come back: the database is unreachable, statements are"
                            + " stuck, or connections leak.");
        }
        if (!tally.isContended()) {
            return verdict("healthy", false, "Borrowers seldom wait.");
        }
        if (load.sqlMs() < load.holdMs() / 2) {
            return verdict(
                    "held-without-sql",
                    true,
                    "Connections are held for %.0f ms, of which SQL takes %.0f ms. Move remote calls out of"
                            + " transactions and switch open-in-view off; a larger pool only buys time.",
                    load.holdMs(),
                    load.sqlMs());
        }
        if (calm == null) {
            return verdict(
                    "saturated",
                    null,
                    "The load needs %.1f of %d connections. There has been no calm period to compare it with.",
                    load.connections(),
                    size);
        }
        return compare(load, calm, size);
    }

    private static PoolVerdict compare(PoolLoad load, PoolLoad calm, int size) {
        double traffic = load.arrivalsPerSecond() / calm.arrivalsPerSecond();
        double slowdown = calm.sqlMs() == 0 ? 1 : load.sqlMs() / calm.sqlMs();
        if (slowdown >= NOTABLE_GROWTH && slowdown > traffic) {
            return verdict(
                    "slower-queries",
                    false,
                    "SQL takes %.0f ms a loan, up from %.0f ms. A larger pool would only load the database further.",
                    load.sqlMs(),
                    calm.sqlMs());
        }
        String rise = "Borrowers arrive at %.0f a second, against %.0f when it was calm. ";
        if (slowdown >= NOTABLE_GROWTH) {
            return verdict(
                    "more-traffic",
                    false,
                    rise + "SQL has slowed with them, so the database is the limit.",
                    load.arrivalsPerSecond(),
                    calm.arrivalsPerSecond());
        }
        // A mean over the window hides a short surge, so never suggest less than there is.
        long wanted = Math.max(size + 1L, (long) Math.ceil(load.connections() / COMFORTABLE_UTILIZATION));
        return verdict(
                "more-traffic",
                true,
                rise + "SQL is as fast as before, so try %d connections if the database has room.",
                load.arrivalsPerSecond(),
                calm.arrivalsPerSecond(),
                wanted);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's jar is not on the class path.
    private static PoolVerdict verdict(String cause, @Nullable Boolean helps, String format, Object... figures) {
        return new PoolVerdict(cause, String.format(Locale.ROOT, format, figures), helps);
    }
}
