package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Delay;
import org.jspecify.annotations.Nullable;

/** What one route's requests ask of a resource, and how much of it they have had. Guarded by its gate's lock. */
final class Lane {

    /** An estimate halves this often without a sample, or a route that is refused would never be measured again. */
    private static final long HALF_LIFE = 1000 * MILLISECOND;

    private static final int SHARE_WINDOW = 16;
    private static final long UNKNOWN_SPAN = 1000 * MILLISECOND;
    private static final long JITTER = 20 * MILLISECOND;

    /** The time for which a request holds the resource, over all its turns. */
    final Estimate cost = new Estimate();

    /** Time from a request's admission to its last release. */
    private final Estimate span = new Estimate();

    /** As {@link #span}, with a guess at what requests that their callers cut would have needed. */
    private final Estimate guessedSpan = new Estimate();

    /** The budget of the latest request that its caller cut. The guess is applied to no longer budget than that. */
    private long cutBudget;

    /** Where the route's next request stands in the fair order: the time that it has had, over its weight. */
    long position;

    /** Whether a request has held two connections at once. */
    boolean nests;

    /** Whether its latest request had written before it came here, and so could be shed only at the door. */
    boolean writesFirst;

    /** Its turns that are under way, and that wait. */
    int holding;

    int waiting;

    /** Its turns that have begun since {@link Surge} last counted, and how many usually do in a nanosecond. */
    int newTurns;

    double usualTurns;

    /** The wait inside the pool for a second connection. */
    final Estimate laterWait = new Estimate();

    /** Where its latest request spent most time, while there is trouble. Needs no lock. */
    volatile @Nullable Delay slowest;

    final Baseline baseline = new Baseline();
    final Forecast forecast = new Forecast();
    final FastTrack fastTrack = new FastTrack();

    /** When one of its turns last ended well, or began while none was under way. */
    long progressAt;

    /** The span as it was then. Turns that hang until they are cut would pass for the usual ones. */
    private long spanAtProgress;

    private double share = 1;
    private int shares;
    private long fadedAt;
    private long sampledAt;
    private long guessedAt;

    /** Call it while nothing waits, since a resource that is stuck gives no samples either. */
    void fade(long now) {
        long idle = now - (fadedAt - guessedAt > 0 ? fadedAt : guessedAt);
        if (holding == 0 && cost.fade(idle)) {
            span.fade(idle);
            guessedSpan.fade(idle);
            fadedAt = now;
        }
    }

    /** The part of a request's time here in which it uses the resource. */
    double share() {
        return share;
    }

    void addShare(long usedNanos, long heldNanos) {
        shares = Math.min(shares + 1, SHARE_WINDOW);
        share += ((heldNanos == 0 ? 1 : (double) usedNanos / heldNanos) - share) / shares;
    }

    /** One of its turns has ended, and has given its permit back. */
    void ended(Ending ending, long heldNanos, int threads, long now) {
        newTurns += fastTrack.ended(heldNanos, ending == Ending.SERVED && holding == 0, threads);
        if (ending != Ending.CUT) {
            progressAt = now;
            spanAtProgress = span.nanos();
        }
    }

    /** How many connections one of its requests holds on average, if none has to be waited for. */
    private double connections() {
        long busy = span.nanos() - laterWait.nanos();
        return busy <= 0 ? 1 : Math.max(1, (double) (cost.nanos() - laterWait.nanos()) / busy);
    }

    /** How many of its requests a pool of this {@code size} can serve at once. */
    int mostAtOnce(int size) {
        return (int) Math.max(1, size / connections() + 0.5);
    }

    /** The time that a request takes from a pool. Those that nest can leave connections that none of them can use. */
    long costAt(int size) {
        return nests ? Math.max(cost.nanos(), span.nanos() * size / mostAtOnce(size)) : cost.nanos();
    }

    /** For how long beyond their usual time none of its turns has ended. 0 or less if they move. */
    long stalledFor(long now) {
        return now - progressAt - (spanAtProgress == 0 ? UNKNOWN_SPAN : 3 * spanAtProgress + JITTER);
    }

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
        if (firstPart && !ranOut) {
            // A request that bears out a faded estimate keeps it from coming back.
            span.lowerTo(Math.max(nanos, faded(span, now - sampledAt)));
            guessedSpan.lowerTo(Math.max(nanos, faded(guessedSpan, now - guessedAt)));
        }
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
