package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/**
 * How many turns a resource should have at once. There is no limit until it is {@linkplain Saturation saturated}, and
 * none again soon after the limit has stopped mattering. Guarded by its gate's lock.
 *
 * <p>By Little's law, the work that a resource does in a unit of time is the number of turns that it really serves at
 * once. Any limit above that keeps it busy. At first the limit is the largest under which turns still end in time, so
 * that a wrong guess costs nothing. In a standing overload it is twice that number, so that waits are short.
 *
 * <p>Work is measured in baselines, which may be out of date. So whenever the load has changed, the turns' time must
 * have changed with it. If not, nothing was queueing, and that time is the new baseline.
 */
final class LearnedLimit {

    private static final double HEADROOM = 2;
    private static final double LEAST_HEADROOM = 1.1;

    /** The limit goes once it has held nothing back for this long. */
    private static final long LAPSES_AFTER = 2_000 * MILLISECOND;

    /** A resource that serves nothing is still tried this often, so that its return is soon seen. */
    private static final long TRIAL_INTERVAL = 250 * MILLISECOND;

    /** While turns stay slow, the baseline is doubted this often, and after a wasted doubt ever less often. */
    private static final long DOUBT_INTERVAL = 1_000 * MILLISECOND;

    private static final long FIRST_PAUSE = 10_000 * MILLISECOND;
    private static final long LONGEST_PAUSE = 80_000 * MILLISECOND;

    private final Saturation saturation = new Saturation();
    private final int threads;

    /** 0 for none. */
    private volatile int size;

    private double limit;
    private Round round;
    private long boundAt;

    /** What the routes' baselines are multiplied by. */
    private double correction = 1;

    private long nextDoubtAt;
    private long pause;

    // The last round in which anything was served.
    private double stretch = 1;
    private double latency;
    private double throughput;
    private double baseline;

    // The steady round with which the next, under another load, is compared. 0 for none.
    private double comparedLoad;
    private double comparedStretch;

    /** {@code threads} is the number of the container's threads, if each turn holds one. */
    LearnedLimit(int threads, long now) {
        this.threads = threads;
        this.round = new Round(now);
    }

    boolean isOn() {
        return size > 0;
    }

    int size() {
        int learned = size;
        return learned > 0 ? learned : Resource.UNKNOWN;
    }

    /** How many times their baseline turns take now, or 0 with no limit. */
    double stretch() {
        return isOn() ? stretch : 0;
    }

    /** How many times their baseline turns will take under {@code load}, by the latest pace. 0 with no limit. */
    double stretchAt(double load) {
        return isOn() && throughput > 0 ? load / (throughput * baseline) : 0;
    }

    /** Lifts a limit that no longer matters. */
    void lapse(long now) {
        if (isOn() && now - boundAt > Math.max(LAPSES_AFTER, 2 * latency)) {
            lift();
        }
    }

    /** A turn is asked for while {@code load} others are under way. */
    void asked(double load, long now) {
        lapse(now);
        if (load == 0 && !isOn()) {
            round = new Round(now);
            saturation.reset();
        }
    }

    /** The limit has held a request back. */
    void bound(long now) {
        boundAt = now;
    }

    /** Returns whether the turn says anything of the load. */
    boolean ended(Round.Turn turn, boolean standing, long now) {
        boolean telling = round.add(turn);
        if (telling && (isOn() ? round.isComplete(16, correction, now) : round.isComplete(8, 0, now))) {
            judge(turn.loadAfter(), standing, now);
            round = new Round(now);
        }
        return telling;
    }

    private void judge(double load, boolean standing, long now) {
        if (round.served > 0) {
            stretch = round.stretch();
            latency = round.latency();
            throughput = round.throughput(now);
            baseline = round.baseline();
        }
        if (isOn()) {
            set(next(standing, now));
        } else if (saturation.isShownBy(round, load, load >= threads / 2.0, standing, now)) {
            limit = load;
            boundAt = now;
            nextDoubtAt = now;
            pause = FIRST_PAUSE;
            set(round.served > 0 ? Math.min(next(standing, now), largestInTime(now)) : next(standing, now));
        }
    }

    private double next(boolean standing, long now) {
        if (round.served == 0) {
            // A resource that goes on with calls that were cut must get fewer than it used to serve.
            double trials = round.cut == 0 ? 0 : round.allowance() * Math.min(1.0 / TRIAL_INTERVAL, throughput / 4);
            return Math.max(limit / 2, trials);
        }
        if (round.has(0.1, round.refused)) {
            return Math.min(limit, 1.25 * throughput * latency + 1);
        }
        if (round.isSteady() && isAsSlowWithoutQueue(now) && latency >= round.allowance()) {
            return Double.POSITIVE_INFINITY;
        }
        return standing ? nextInOverload(now) : nextWhileInDoubt(now);
    }

    private double nextWhileInDoubt(long now) {
        double most = Math.min(largestInTime(now), Math.min(0.75 * threads, 1.5 * round.load()));
        double roomy = Math.max(smallestBusy(now), most);
        return round.missed > 0 ? roomy : Math.max(limit, roomy);
    }

    /** Each step down waits for turns that began after the last, or it would go on down without seeing the effect. */
    private double nextInOverload(long now) {
        if (!round.isSteady()) {
            return Math.max(smallestBusy(now), Math.min(limit, largestInTime(now)));
        }
        if (round.has(0.2, round.slow) && smallestBusy(now) >= 0.8 * limit && now - nextDoubtAt >= 0) {
            correction *= 0.7;
            nextDoubtAt = now + (long) Math.max(DOUBT_INTERVAL, 4 * latency);
        }
        return Math.max(smallestBusy(now), round.load() / 3);
    }

    private boolean isAsSlowWithoutQueue(long now) {
        double change = comparedLoad == 0 ? 0 : Math.log(round.load() / comparedLoad);
        boolean comparable = Math.abs(change) >= Math.log(1.35);
        boolean flat = round.load() < 1.5 || (comparable && Math.log(stretch / comparedStretch) / change < 0.35);
        if (comparable || comparedLoad == 0) {
            comparedLoad = round.load();
            comparedStretch = stretch;
        }
        if (flat) {
            correction = stretch;
            nextDoubtAt = now + (long) Math.max(pause, 20 * latency);
            pause = Math.min(2 * pause, LONGEST_PAUSE);
        }
        return flat;
    }

    private double smallestBusy(long now) {
        return limitFor(Math.min(HEADROOM, headroom(0.125)), now);
    }

    private double largestInTime(long now) {
        return limitFor(headroom(0.25), now);
    }

    /** How many times their baseline turns take if they use this {@code share} of what their requests have to spare. */
    private double headroom(double share) {
        double unqueued = Math.max(1, Math.min(round.baseline() * correction, latency));
        return Math.max(LEAST_HEADROOM, 1 + share * (round.allowance() / unqueued - 1));
    }

    /** The added part is worth more to a small user of a shared resource than to a large one, so shares even out. */
    private double limitFor(double headroom, long now) {
        double serving = correction * Math.max(round.load() / stretch, round.throughput(now) * round.baseline());
        return headroom * serving + Math.max(1, Math.sqrt(serving));
    }

    private void set(double next) {
        if (next >= Resource.UNKNOWN) {
            lift();
        } else {
            limit = Math.max(1, next);
            size = (int) limit;
        }
    }

    private void lift() {
        size = 0;
        correction = 1;
        comparedLoad = 0;
        saturation.reset();
    }
}
