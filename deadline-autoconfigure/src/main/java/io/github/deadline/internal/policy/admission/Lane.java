package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.budget.Budget;

/** What one route's requests ask of a pool, and how much of it they have had. Guarded by its gate's lock. */
final class Lane {

    /** An estimate halves this often without a sample, or a route that is refused would never be measured again. */
    private static final long HALF_LIFE = 1000 * MILLISECOND;

    /** Connection time a request takes, over all its borrows. */
    final Estimate cost = new Estimate();

    /** Time from a request's admission to its last release. */
    private final Estimate span = new Estimate();

    /** As {@link #span}, with a guess at what requests that their callers cut would have needed. */
    private final Estimate guessedSpan = new Estimate();

    /** The budget of the latest request that its caller cut. The guess is applied to no longer budget than that. */
    private long cutBudget;

    /** Where the route's next request stands in the fair order: the connection time it has had, over its weight. */
    long position;

    /** Whether a request has held two connections at once. */
    boolean nests;

    private long sampledAt;
    private long guessedAt;

    /** How long before its deadline a request with this {@code budget} must be admitted. */
    long need(long now, Budget budget) {
        // Budgets that were meant to be equal differ by the time that each spent on its way here.
        boolean asShort = budget.isSetByCaller() && budget.grantedNanos() <= cutBudget + cutBudget / 20;
        return Math.max(faded(span, now - sampledAt), asShort ? faded(guessedSpan, now - guessedAt) : 0);
    }

    private static long faded(Estimate estimate, long age) {
        return estimate.nanos() >> Math.min(age / HALF_LIFE, Long.SIZE - 1);
    }

    /** A request that {@code ranOut} of its budget shows only the least that it needed, and twice that is assumed. */
    void addSpan(long nanos, boolean firstPart, boolean ranOut, Budget budget, long now) {
        long guess = ranOut ? 2 * nanos : nanos;
        guessedSpan.add(guess, firstPart);
        guessedAt = now;
        boolean cutByCaller = ranOut && budget.isSetByCaller();
        if (cutByCaller) {
            cutBudget = budget.grantedNanos();
        }
        if (!cutByCaller || !firstPart || nanos > span.nanos()) {
            span.add(cutByCaller ? nanos : guess, firstPart);
            sampledAt = now;
        }
    }
}
