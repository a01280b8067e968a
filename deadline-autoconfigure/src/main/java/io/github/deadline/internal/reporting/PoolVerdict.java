package io.github.deadline.internal.reporting;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why borrowers wait, in plain words. Where the figures fit more than one cause, it is {@code unknown}.
 *
 * @param cause one of a fixed set, for machines
 * @param largerPoolHelps null where the figures cannot tell
 */
public record PoolVerdict(
        String cause, String explanation, @Nullable Boolean largerPoolHelps) {

    /** Less growth than this is noise. */
    private static final double LEAST_GROWTH = 1.1;

    /** SQL that slows by this much under more traffic has met the database's limit. */
    private static final double NOTABLE_SLOWDOWN = 1.5;

    /**
     * What is known of a pool beside its figures.
     *
     * @param stuck whether a queue stands still
     * @param leaked the connections of requests that have ended, by route
     * @param running those of work that still runs
     */
    record Facts(
            int size,
            int active,
            boolean stuck,
            @Nullable String connectFailure,
            Counts leaked,
            Counts running,
            boolean openInView) {}

    /** {@code calm} is the load when the pool last had no queue. */
    static PoolVerdict of(PoolTally tally, PoolLoad load, @Nullable PoolLoad calm, Facts facts) {
        if (facts.connectFailure != null) {
            return verdict(
                    "cannot-connect",
                    false,
                    "Connections cannot be opened. The driver's last error: %s",
                    facts.connectFailure);
        }
        if (facts.stuck || tally.servedNobody()) {
            return standstill(facts);
        }
        if (!tally.isContended()) {
            return verdict("healthy", false, "Borrowers seldom wait.");
        }
        if (!tally.wasFull()) {
            return verdict(
                    "unknown",
                    null,
                    "Borrowers have waited while the pool had room, so its size is not the cause. The processor may be"
                            + " busy, connections slow to open, or the database may have been away.");
        }
        if (facts.leaked.total() * 2 >= facts.size) {
            return leak(facts);
        }
        // Even a sound loan of a millisecond is mostly row mapping and commit.
        if (load.idleMs() > Math.max(load.sqlMs(), PoolTally.NOTICEABLE_MILLIS)) {
            return heldWithoutSql(load, facts);
        }
        return calm == null
                ? saturated(tally, "There has been no calm period to compare it with.")
                : compare(tally, load, calm, facts);
    }

    private static PoolVerdict standstill(Facts facts) {
        if (facts.active == 0) {
            return facts.stuck
                    ? verdict(
                            "cannot-connect",
                            false,
                            "Borrowers wait, and no connection has opened. The driver has given no error yet.")
                    : verdict("unknown", null, "Borrowers went without a connection, but none is in use now.");
        }
        return facts.leaked.total() > facts.running.total()
                ? leak(facts)
                : verdict(
                        "none-returned",
                        false,
                        "Borrowers wait, but no connection comes back. Work that still runs holds them, in a stuck"
                                + " statement or a long transaction: %s.",
                        facts.running.toMap());
    }

    private static PoolVerdict leak(Facts facts) {
        return verdict(
                "none-returned",
                false,
                "Connections leak: %d of %d were borrowed by requests that have ended: %s.",
                Math.min(facts.size, facts.leaked.total()),
                facts.size,
                facts.leaked.toMap());
    }

    /** Blames what has raised the need for connections most: the borrowers, their SQL or the rest of their loans. */
    private static PoolVerdict compare(PoolTally tally, PoolLoad load, PoolLoad calm, Facts facts) {
        double traffic = growth(calm.arrivalsPerSecond(), load.arrivalsPerSecond() - calm.arrivalsPerSecond());
        double sql = growth(calm.holdMs(), load.sqlMs() - calm.sqlMs());
        double idle = growth(calm.holdMs(), load.idleMs() - calm.idleMs());
        double most = Math.max(traffic, Math.max(sql, idle));
        if (most < LEAST_GROWTH) {
            return saturated(tally, "The load is much as when it was calm.");
        }
        if (traffic == most) {
            return moreTraffic(load, calm);
        }
        return idle == most
                ? heldWithoutSql(load, facts)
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

    private static PoolVerdict saturated(PoolTally tally, String why) {
        return tally.wasMostlyFull()
                ? verdict("saturated", null, "Most borrowers find the pool full. %s", why)
                : verdict("unknown", null, "The pool has been full at times. %s", why);
    }

    private static PoolVerdict heldWithoutSql(PoolLoad load, Facts facts) {
        return verdict(
                "held-without-sql",
                true,
                "Connections are held for %.0f ms, of which SQL takes %.0f ms. Move remote calls and long work out of"
                        + " transactions%s; a larger pool only buys time.",
                load.holdMs(),
                load.sqlMs(),
                facts.openInView ? " and switch open-in-view off" : "");
    }

    private static PoolVerdict moreTraffic(PoolLoad load, PoolLoad calm) {
        boolean slowed = growth(calm.sqlMs(), load.sqlMs() - calm.sqlMs()) >= NOTABLE_SLOWDOWN;
        return verdict(
                "more-traffic",
                !slowed,
                "Borrowers arrive at %.0f a second, against %.0f when it was calm. %s",
                load.arrivalsPerSecond(),
                calm.arrivalsPerSecond(),
                slowed
                        ? "SQL has slowed with them, so the database is the limit."
                        : "SQL is as fast as before, so a larger pool helps if the database has room.");
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's jar is not on the class path.
    private static PoolVerdict verdict(String cause, @Nullable Boolean helps, String format, Object... figures) {
        return new PoolVerdict(cause, String.format(Locale.ROOT, format, figures), helps);
    }
}
