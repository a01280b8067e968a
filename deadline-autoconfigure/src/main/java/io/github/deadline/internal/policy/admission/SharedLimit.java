package io.github.deadline.internal.policy.admission;

/**
 * Moves a limit where the baselines are no guide, because other instances fill the resource too or it has become
 * slower. Each instance has a baseline of its own, and the longest would crowd the others out. So all heed one signal:
 * turns that take about half of their allowance. The limit then falls by a share of itself, and otherwise grows by its
 * square root. That costs a large user more than a small one, so shares even out. Guarded by its gate's lock.
 */
final class SharedLimit {

    /** The share of their allowance above which turns are slow. */
    private static final double SLOW = 0.45;

    /** Turns that take no more than this many times their recent best are slow by nature, and no drop would help. */
    private static final double QUEUED = 1.2;

    /** Turns that stay this close to their best under a much higher load have room, so growth doubles. */
    private static final double UNQUEUED = 1.08;

    /** Turns in one queue differ by less than this share of their time. */
    private static final double ALIKE = 0.18;

    private static final double DROP = 0.7;
    private static final double GROWTH = 0.5;

    /** The turns' time is a mean over about this many. */
    private static final double WINDOW = 24;

    /** The resource counts as contended for this many allowances after it was last full. */
    private static final int REMEMBERED = 10;

    private double latency;
    private double best;

    /** A queue delays all turns alike. So where they differ much, a rise of their mean may well be chance. */
    private double spread;

    /** The limit before the last drop. Beyond it, growth gathers speed. */
    private double peak;

    private double turnsSeen;
    private double leastLoad;
    private long droppedAt;
    private long judgedAt;
    private long contendedUntil;

    SharedLimit(Round round, long now) {
        this.latency = round.latency();
        this.best = latency;
        this.spread = round.spread();
        this.leastLoad = round.load();
        this.droppedAt = now;
        this.judgedAt = now;
        this.contendedUntil = now + (long) (REMEMBERED * round.allowance());
    }

    /** A user that gave up its limit in a lull would take all that it asks for, since the others yield. */
    boolean isContended(long now) {
        return now - contendedUntil < 0;
    }

    /** Where turns differ much, the longest are missed under any limit. */
    boolean isOverfull(Round round) {
        return round.isOverfull() && spread < ALIKE * latency;
    }

    /** Takes each round in which something was served. */
    double next(double limit, Round round, long now) {
        turnsSeen = Math.min(WINDOW, turnsSeen + round.served);
        double weight = Math.min(1, round.served / turnsSeen);
        latency += (round.latency() - latency) * weight;
        spread += (round.spread() - spread) * weight;
        // The first few turns may still be from before a change.
        best = turnsSeen < WINDOW ? latency : Math.min(best, latency);
        double turns = Math.min(1, (now - judgedAt) / latency);
        judgedAt = now;
        if (isOverfull(round) || latency > Math.max(SLOW * round.allowance(), QUEUED * best + spread)) {
            return drop(limit, round, now);
        }
        // After an outage has shrunk the limit, the old peak says nothing of the resource.
        peak = Math.min(peak, limit / DROP);
        leastLoad = Math.min(leastLoad, round.load());
        boolean roomy = round.load() > 1.5 * Math.max(leastLoad, peak) && round.latency() < UNQUEUED * best;
        double pace = roomy ? 2 : 1;
        double grown = limit + pace * GROWTH * turns * Math.max(Math.sqrt(limit), limit - peak);
        // A limit that is not used has not been tried.
        return Math.min(grown, Math.max(limit, 2 * pace * round.load() + 2));
    }

    private double drop(double limit, Round round, long now) {
        contendedUntil = now + (long) (REMEMBERED * round.allowance());
        // A drop shows only in the turns that begin after it.
        if (now - droppedAt < latency) {
            return limit;
        }
        droppedAt = now;
        peak = limit;
        // If drops do not bring the best time back, it is out of date.
        best += (latency - best) / 4;
        return DROP * Math.min(limit, round.load() + 1);
    }
}
