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
    private static final double LEAST_GROWTH = 1.1;

    /** SQL that slows by this much under more traffic has met the database's limit. */
    private static final double NOTABLE_SLOWDOWN = 1.5;

    /** {@code calm} is the load when the pool last had no queue. It is {@code stuck} if a queue stands still. */
    static PoolVerdict of(PoolTally tally, PoolLoad load, @Nullable PoolLoad calm, int size, boolean stuck) {
        if (stuck || tally.servedNobody()) {
            return verdict(
                    "none-returned",
                    false,
                    "Borrowers wait, but no connection comes back: the database is unreachable, statements are"
                            + " stuck, or connections leak.");
        }
        if (!tally.isContended()) {
            return verdict("healthy", false, "Borrowers seldom wait.");
        }
        // Even a sound loan of a millisecond is mostly row mapping and commit.
        if (load.idleMs() > Math.max(load.sqlMs(), PoolTally.NOTICEABLE_MILLIS)) {
            return heldWithoutSql(load);
        }
        return calm == null
                ? saturated(load, size, "There has been no calm period to compare it with.")
                : compare(load, calm, size);
    }

    /** Blames what has raised the need for connections most: the borrowers, their SQL or the rest of their loans. */
    private static PoolVerdict compare(PoolLoad load, PoolLoad calm, int size) {
        double traffic = growth(calm.arrivalsPerSecond(), load.arrivalsPerSecond() - calm.arrivalsPerSecond());
        double sql = growth(calm.holdMs(), load.sqlMs() - calm.sqlMs());
        double idle = growth(calm.holdMs(), load.idleMs() - calm.idleMs());
        double most = Math.max(traffic, Math.max(sql, idle));
        if (most < LEAST_GROWTH) {
            return saturated(
                    load,
                    size,
                    "That is much as when it was calm: the pool was near its limit already, borrowers come in bursts,"
                            + " or connections are slow to open.");
        }
        if (traffic == most) {
            return moreTraffic(load, calm, size);
        }
        return idle == most
                ? heldWithoutSql(load)
                : verdict(
                        "slower-queries",
                        false,
                        "SQL takes %.0f ms a loan, up from %.0f ms. A larger pool would only add to the load.",
                        load.sqlMs(),
                        calm.sqlMs());
    }

    private static double growth(double base, double added) {
        return base == 0 ? 1 : 1 + added / base;
    }

    private static PoolVerdict saturated(PoolLoad load, int size, String why) {
        return verdict("saturated", null, "The load needs %.1f of %d connections. %s", load.connections(), size, why);
    }

    private static PoolVerdict heldWithoutSql(PoolLoad load) {
        return verdict(
                "held-without-sql",
                true,
                "Connections are held for %.0f ms, of which SQL takes %.0f ms. Move remote calls out of"
                        + " transactions and switch open-in-view off; a larger pool only buys time.",
                load.holdMs(),
                load.sqlMs());
    }

    private static PoolVerdict moreTraffic(PoolLoad load, PoolLoad calm, int size) {
        String rise = "Borrowers arrive at %.0f a second, against %.0f when it was calm. ";
        if (growth(calm.sqlMs(), load.sqlMs() - calm.sqlMs()) >= NOTABLE_SLOWDOWN) {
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
