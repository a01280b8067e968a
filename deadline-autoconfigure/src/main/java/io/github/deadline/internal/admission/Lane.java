package io.github.deadline.internal.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/** What one route's requests ask of a pool, and how much of it they have had. Guarded by its gate's lock. */
final class Lane {

    /** An estimate halves this often without a sample, or a route that is refused would never be measured again. */
    private static final long HALF_LIFE = 1000 * MILLISECOND;

    /** Connection time a request takes, over all its borrows. */
    final Estimate cost = new Estimate();

    /** Time from a request's admission to its last release. */
    final Estimate span = new Estimate();

    /** Where the route's next request stands in the fair order: the connection time it has had, over its weight. */
    long position;

    /** Whether a request has held two connections at once. */
    boolean nests;

    long sampledAt;

    /** How long before its deadline a request must be admitted. */
    long need(long now) {
        return span.nanos() >> Math.min((now - sampledAt) / HALF_LIFE, Long.SIZE - 1);
    }
}
