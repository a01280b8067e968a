package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/**
 * Connections that are kept from long requests in a standing overload. Fair turns are no use to a route whose whole
 * budget can pass before the next connection comes back. The reserve grows when that happens, and slowly shrinks.
 */
final class Reserve {

    /** One connection is given back after this long with no loss. */
    private static final long LIFETIME = 10_000 * MILLISECOND;

    /** A request counts as long only beside one this many times shorter, however impatient that one's caller is. */
    private static final int CONTRAST = 8;

    private final Permits permits;
    private int kept;
    private long longCost;
    private long lostAt;

    Reserve(Permits permits) {
        this.permits = permits;
    }

    /** Notes that a waiter ran out of time although its route had had less than its share. */
    void lost(Ticket waiter, int size, long now) {
        long budget = waiter.step().remainingNanos() + now - waiter.askedAt;
        long cost = Math.max(budget, CONTRAST * waiter.cost);
        int blamed = permits.costlierThan(cost);
        if (2 * blamed > size && budget > 2 * waiter.cost) {
            kept = Math.max(kept(now), size - blamed + 1);
            longCost = cost;
            lostAt = now;
        }
    }

    boolean holdsBack(Ticket ticket, int size, long now) {
        return ticket.cost > longCost
                && kept(now) > 0
                && permits.costlierThan(longCost) >= Math.max(size - kept(now), (size + 1) / 2);
    }

    private int kept(long now) {
        return kept == 0 ? 0 : (int) Math.max(0, kept - (now - lostAt) / LIFETIME);
    }
}
