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

    /** No queue is allowed to make turns take more than this part of their allowance. */
    private static final double LONGEST_TURN = 0.4;

    /** Turns that take this many times their baseline have kept the resource busy. */
    private static final double BUSY = 1.5;

    private static final int SMALL_LIMIT = 8;

    /** Turns that are under way with little time to spare are lost anyway, so they do not shrink the limit further. */
    private static final double LEAST_LEEWAY = 4;

    // Changes of the load, as logarithms.
    private static final double SMALL = Math.log(1.5);
    private static final double LARGE = Math.log(2.5);

    /** The limit goes once it has held nothing back for this long. */
    private static final long LAPSES_AFTER = 2_000 * MILLISECOND;

    /** A resource that serves nothing is still tried this often, so that its return is soon seen. */
    private static final long PROBE_INTERVAL = 250 * MILLISECOND;

    /** Trials follow one another at this distance, and after one that gained nothing at ever longer ones. */
    private static final long TRIAL_LENGTH = 1_000 * MILLISECOND;

    private static final long FIRST_PAUSE = 10_000 * MILLISECOND;
    private static final long LONGEST_PAUSE = 80_000 * MILLISECOND;

    /** A change of the limit that is made to test the baselines. */
    private enum Trial {
        NONE,
        /** Turns are slow, perhaps because their baselines were learned in a queue. */
        LOWER,
        /** A small limit can rest on baselines that are too short, as it leaves no room for a drop to show that. */
        HIGHER
    }

    private final Saturation saturation = new Saturation();
    private final int threads;

    /** 0 for none. */
    private volatile int size;

    private double limit;

    /** Whether the limit only keeps a surge from growing, and no round has been judged under it. */
    private boolean provisional;

    /** Whether the last round was late under a small part of the first load. */
    private boolean wasBeyondHelp;

    private Round round;
    private double loadAtLastRound;
    private double firstLoad;
    private long boundAt;

    /** When a turn last ended, or was let past turns that do not. */
    private long movedAt;

    /** What the routes' baselines are multiplied by. */
    private double correction = 1;

    /** Whether the turns' time followed the latest change of the load. */
    private boolean queueSeen;

    private Trial trial = Trial.NONE;
    private long trialBeganAt;
    private long nextTrialAt;
    private long pause;

    // The last round in which anything was served.
    private double stretch = 1;
    private double stretchedLoad = 1;
    private double latency;
    private double throughput;
    private double baseline;
    private double allowance;

    /** Of the turns that are under way. The costly ones of a surge are among them long before any has ended. */
    private double leeway;

    /** How many turns the resource has been seen to serve at once under the limit. 0 if that is not known. */
    private double pace;

    // The steady round with which the next, under another load, is compared. 0 for none.
    private double comparedLoad;
    private double comparedStretch;
    private double comparedBaseline;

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

    /** How many times its baseline a turn has taken that ran under {@code meanLoad}, or 0 with no limit. */
    double stretchOf(double meanLoad) {
        return isOn() ? Math.max(1, stretch * meanLoad / stretchedLoad) : 0;
    }

    /** How many times their baseline turns will take under {@code load}, by the latest pace. 0 with no limit. */
    double stretchAt(double load) {
        return pace > 0 ? load / pace : 0;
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
        if (isOn() && load >= size && now - movedAt > Math.max(PROBE_INTERVAL, 2 * latency)) {
            // Turns that hang and cannot be cut would otherwise keep the resource shut after it has recovered.
            size = (int) load + 1;
            movedAt = now;
        }
        if (load == 0 && !isOn()) {
            round = new Round(now);
            saturation.reset();
        }
    }

    /** Keeps a {@link Surge} at its {@code load}, until turns have ended that show what the resource can do. */
    void stopGrowth(double load, double leastStretch, long now) {
        stretch = leastStretch;
        stretchedLoad = load;
        movedAt = now;
        impose(load, now);
        provisional = true;
    }

    /** The limit has held a request back. */
    void bound(long now) {
        boundAt = now;
    }

    /** Returns whether the turn says anything of the load. */
    boolean ended(Round.Turn turn, boolean standing, long now) {
        movedAt = now;
        leeway = turn.leeway();
        // A callee also refuses a budget that is below its minimum, however idle it is.
        boolean telling = (turn.ending() != Ending.REFUSED || turn.allowance() >= allowance / 2) && round.add(turn);
        // Shared processors finish little while work piles up on them, so a rising load is judged on fewer turns.
        int enough = provisional ? 4 : isOn() ? 16 : turn.loadAfter() >= 1.3 * loadAtLastRound + 4 ? 2 : 8;
        if (telling && round.isComplete(enough, isOn() ? correction : 0, now)) {
            loadAtLastRound = turn.loadAfter();
            judge(turn.loadAfter(), standing, now);
            round = new Round(now);
        }
        return telling;
    }

    private void judge(double load, boolean standing, long now) {
        if (round.served > 0) {
            stretch = round.stretch();
            stretchedLoad = round.meanLoad();
            latency = round.latency();
            throughput = round.throughput(now);
            baseline = round.baseline();
            allowance = round.allowance();
        }
        if (isOn()) {
            // A resource that was not kept busy has shown only the least that it can do.
            boolean busy = stretch >= BUSY * correction && round.isSteady();
            pace = Math.max(
                    busy ? 0 : pace, Math.max(throughput * baseline, round.served > 0 ? round.load() / stretch : 0));
            double next = next(standing, now);
            set(provisional && round.served > 0 ? Math.min(next, largestInTime(now)) : next);
            provisional = false;
        } else if (saturation.isShownBy(round, load, load >= threads / 2.0, standing, now)) {
            impose(load, now);
            set(round.served > 0 ? Math.min(next(standing, now), largestInTime(now)) : next(standing, now));
        }
    }

    private void impose(double load, long now) {
        firstLoad = load;
        boundAt = now;
        trialBeganAt = now;
        nextTrialAt = now;
        pause = FIRST_PAUSE;
        set(load);
    }

    private double next(boolean standing, long now) {
        boolean again = wasBeyondHelp;
        wasBeyondHelp = false;
        if (round.served == 0) {
            // A resource that goes on with calls that were cut must get fewer than it used to serve.
            double probes = round.cut == 0 ? 0 : round.allowance() * Math.min(1.0 / PROBE_INTERVAL, throughput / 4);
            return Math.max(limit / 2, probes);
        }
        if (round.has(0.1, round.refused)) {
            return Math.min(limit, 1.25 * throughput * latency + 1);
        }
        if (round.isOverfull()) {
            wasBeyondHelp = round.isSteady() && round.load() <= firstLoad / 4 && correction <= 1;
            if (wasBeyondHelp && again) {
                // Most of the load has gone, and turns are as late as ever. No limit can help them.
                return Double.POSITIVE_INFINITY;
            }
            correction = Math.min(correction, Math.max(1, 0.7 * correction));
        } else if (round.isSteady()) {
            compare(standing, now);
        }
        return standing ? nextInOverload(now) : nextWhileInDoubt(now);
    }

    private double nextWhileInDoubt(long now) {
        double most = Math.min(largestInTime(now), Math.min(0.75 * threads, 1.5 * round.load()));
        double roomy = Math.max(smallestBusy(now), most);
        return round.missed > 0 || (queueSeen && round.isSteady()) ? roomy : Math.max(limit, roomy);
    }

    /** Each step down waits for turns that began after the last, or it would go on down without seeing the effect. */
    private double nextInOverload(long now) {
        if (!round.isSteady() || (trial == Trial.HIGHER && now - nextTrialAt < 0)) {
            return Math.max(smallestBusy(now), trial == Trial.HIGHER ? limit : Math.min(limit, largestInTime(now)));
        }
        trial = trial == Trial.HIGHER ? Trial.NONE : trial;
        boolean settled = smallestBusy(now) >= 0.8 * limit && now - nextTrialAt >= 0;
        if (settled && round.has(0.2, round.slow)) {
            begin(Trial.LOWER, now);
            correction *= 0.7;
        } else if (isSuspiciouslySmall(settled, now)) {
            begin(Trial.HIGHER, now);
            return 2 * limit + 1;
        }
        return Math.max(smallestBusy(now), round.load() / 3);
    }

    /** No pause holds a trial back once turns take longer than any queue under this limit could make them. */
    private boolean isSuspiciouslySmall(boolean settled, long now) {
        boolean unexplained = stretch > (HEADROOM + 1.2) * correction && now - trialBeganAt > 2 * TRIAL_LENGTH;
        boolean affordable = round.meanLoad() < SMALL_LIMIT || 2 * latency < round.allowance() / 4;
        return affordable && (unexplained || (settled && stretch > HEADROOM * correction));
    }

    private void begin(Trial kind, long now) {
        trial = kind;
        trialBeganAt = now;
        keepForComparison();
        nextTrialAt = now + (long) Math.max(TRIAL_LENGTH, 4 * latency);
    }

    /** Takes the turns' time for their baseline, if the load has changed and that time has not. */
    private void compare(boolean standing, long now) {
        double load = round.meanLoad();
        double change = comparedLoad == 0 ? 0 : Math.log(load / comparedLoad);
        // One route's baseline may be truer than another's, so a different mix of routes proves nothing.
        boolean alike = Math.abs(Math.log(baseline / comparedBaseline)) < SMALL;
        boolean comparable = alike && isComparable(change, standing);
        double mostGrowth = trial == Trial.LOWER ? 0.5 : 0.25;
        double growth = Math.log(stretch / comparedStretch) / change;
        // A time that moved against the load was moved by something else, such as the resource's other users.
        if (load < 1.5 || (comparable && growth < mostGrowth && growth > -0.1)) {
            // A trial that went too low is only taken back.
            double most = trial == Trial.LOWER ? 2 * correction : comparedStretch;
            correction = load < 1.5 ? stretch : Math.min(stretch, most);
            queueSeen = false;
            pauseTrials(now);
        } else if (comparable) {
            keepBaselines(growth >= mostGrowth, now);
        }
        if (comparable || comparedLoad == 0 || change >= SMALL) {
            trial = Trial.NONE;
            keepForComparison();
        }
    }

    private void keepForComparison() {
        comparedLoad = round.meanLoad();
        comparedStretch = stretch;
        comparedBaseline = baseline;
    }

    private void keepBaselines(boolean timeFollowedLoad, long now) {
        queueSeen = timeFollowedLoad;
        if (trial == Trial.HIGHER) {
            pauseTrials(now);
        }
    }

    private boolean isComparable(double change, boolean standing) {
        if (trial == Trial.LOWER) {
            return change <= -SMALL / 2;
        }
        // Other users of a shared resource keep it slow too. Near the deadline, only a large drop shows anything.
        if (latency > LONGEST_TURN * round.allowance()) {
            return change <= -LARGE;
        }
        return change <= -SMALL || (change >= SMALL && (!standing || trial == Trial.HIGHER));
    }

    private void pauseTrials(long now) {
        nextTrialAt = now + (long) Math.max((double) pause, 20 * latency);
        pause = Math.min(2 * pause, LONGEST_PAUSE);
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
        double allowed = Math.min(round.allowance() / unqueued, Math.max(leeway / correction, LEAST_LEEWAY));
        return Math.max(1, Math.min(1 + share * (allowed - 1), LONGEST_TURN * allowed));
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
        provisional = false;
        correction = 1;
        comparedLoad = 0;
        trial = Trial.NONE;
        pace = 0;
        queueSeen = false;
        saturation.reset();
    }
}
