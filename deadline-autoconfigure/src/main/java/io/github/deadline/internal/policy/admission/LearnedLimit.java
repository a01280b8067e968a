package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import org.jspecify.annotations.Nullable;

/**
 * How many turns a resource should have at once. There is no limit until it is {@linkplain Saturation saturated}, and
 * none again once the limit has stopped mattering. Guarded by its gate's lock.
 *
 * <p>By Little's law, the work that a resource does in a unit of time is the number of turns that it really serves at
 * once. Any limit above that keeps it busy. At first the limit is the largest under which turns still end in time, so
 * that a wrong guess costs nothing. In a standing overload it is twice that number, so that waits are short.
 *
 * <p>Work is measured in baselines, which a {@link BaselineCheck} tests. Where they turn out to be no guide, a
 * {@link SharedLimit} takes over.
 */
final class LearnedLimit {

    static final double HEADROOM = 2;

    /** No queue is allowed to make turns take more than this part of their allowance. */
    static final double LONGEST_TURN = 0.4;

    /** Turns that take this many times their baseline have kept the resource busy. */
    private static final double BUSY = 1.5;

    /** Turns that are under way with little time to spare are lost anyway, so they do not shrink the limit further. */
    private static final double LEAST_LEEWAY = 4;

    /** A limit goes once it has held nothing back for this long, unless others contend for its resource. */
    private static final long LAPSES_AFTER = 2_000 * MILLISECOND;

    /** A resource that serves nothing is still tried this often, so that its return is soon seen. */
    private static final long PROBE_INTERVAL = 250 * MILLISECOND;

    private static final long PARTLY_BROKEN_FOR = 1_000 * MILLISECOND;

    /** Turns that take this many times as long as the load explains have been slowed by something else. */
    private static final double JUMP = 2.5;

    private final Saturation saturation = new Saturation();
    private final int threads;
    private final boolean mayBeShared;
    private BaselineCheck check;
    private @Nullable SharedLimit shared;

    /** 0 for none. */
    private volatile int size;

    private double limit;

    /** Whether the limit only keeps a surge from growing, and no round has been judged under it. */
    private boolean provisional;

    /** Whether the last round was late under a small part of the first load. */
    private boolean wasBeyondHelp;

    /** Until then, an overload that seems to stand was made by a limit that did not help. */
    private long trustsPressureAt;

    /** Where most turns fail and the rest are quick, a short round may hold no quick one, or only a slowed one. */
    private long partlyBrokenUntil;

    private Round round;
    private double loadAtLastRound;
    private double firstLoad;
    private long boundAt;

    /** When a turn last ended, or was let past turns that do not. */
    private long movedAt;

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

    /** {@code threads} is the number of the container's threads, if each turn holds one. */
    LearnedLimit(int threads, boolean mayBeShared, long now) {
        this.threads = threads;
        this.mayBeShared = mayBeShared;
        this.check = new BaselineCheck(now);
        this.round = new Round(now);
        this.trustsPressureAt = now;
        this.partlyBrokenUntil = now;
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
        boolean contended = shared != null && shared.isContended(now);
        if (isOn() && !contended && now - boundAt > Math.max(LAPSES_AFTER, 2 * latency)) {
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
        boolean awaitsAnswer = round.served == 0 && now - partlyBrokenUntil < 0;
        if (telling && !awaitsAnswer && round.isComplete(enough, isOn() ? check.correction() : 0, now)) {
            if (round.isPartlyBroken()) {
                partlyBrokenUntil = now + PARTLY_BROKEN_FOR;
            }
            loadAtLastRound = turn.loadAfter();
            judge(turn.loadAfter(), standing, now);
            round = new Round(now);
        }
        return telling;
    }

    private void judge(double load, boolean standing, long now) {
        if (round.served > 0) {
            if (isOn() && !provisional && hasJumped()) {
                share(now);
            }
            stretch = round.stretch();
            stretchedLoad = round.meanLoad();
            latency = round.latency();
            throughput = round.throughput(now);
            baseline = round.baseline();
            allowance = round.allowance();
        }
        if (isOn()) {
            // A resource that was not kept busy has shown only the least that it can do.
            boolean busy = stretch >= BUSY * check.correction() && round.isSteady();
            pace = Math.max(
                    busy ? 0 : pace, Math.max(throughput * baseline, round.served > 0 ? round.load() / stretch : 0));
            double next = next(standing, now);
            set(provisional && round.served > 0 ? Math.min(next, largestInTime(now)) : next);
            provisional = false;
        } else if (isSaturated(load, standing, now)) {
            impose(load, now);
            set(round.served > 0 ? Math.min(next(standing, now), largestInTime(now)) : next(standing, now));
        }
    }

    private boolean isSaturated(double load, boolean standing, long now) {
        if (now - partlyBrokenUntil < 0) {
            saturation.reset();
            return false;
        }
        return saturation.isShownBy(round, load, load >= threads / 2.0, standing && now - trustsPressureAt >= 0, now);
    }

    private boolean hasJumped() {
        return round.stretch() / round.meanLoad() > JUMP * stretch / stretchedLoad
                && round.latency() > round.allowance() / 4
                && !round.isOverfull();
    }

    private void share(long now) {
        if (mayBeShared && shared == null) {
            shared = new SharedLimit(round, now);
            check = new BaselineCheck(now);
        }
    }

    private void impose(double load, long now) {
        firstLoad = load;
        boundAt = now;
        check = new BaselineCheck(now);
        set(load);
    }

    private double next(boolean standing, long now) {
        boolean again = wasBeyondHelp;
        if (round.served == 0) {
            // A resource that goes on with calls that were cut must get fewer than it used to serve.
            double probes = round.cut == 0 ? 0 : round.allowance() * Math.min(1.0 / PROBE_INTERVAL, throughput / 4);
            return Math.max(limit / 2, probes);
        }
        wasBeyondHelp = false;
        if (round.isPartlyBroken()) {
            return Math.max(limit, 2 * round.load() + 2);
        }
        if (round.has(0.1, round.refused)) {
            return Math.min(limit, 1.25 * throughput * latency + 1);
        }
        if (isOverfull()) {
            wasBeyondHelp = round.isSteady() && round.load() <= firstLoad / 4 && check.correction() <= 1;
            if (wasBeyondHelp && again) {
                // Most of the load has gone, and turns are as late as ever. No limit can help them.
                trustsPressureAt = now + (long) Math.max(LAPSES_AFTER, 2 * allowance);
                return Double.POSITIVE_INFINITY;
            }
            check.retreat();
        } else if (shared == null && round.isSteady()) {
            checkBaselines(standing, now);
        }
        if (shared != null) {
            return shared.next(limit, round, now);
        }
        return standing ? nextInOverload(now) : nextWhileInDoubt(now);
    }

    /** Under the smallest limit a round is too short to hold both a missed turn and a served one. */
    private boolean isOverfull() {
        if (size <= 2 && latency > 0.75 * allowance) {
            return true;
        }
        return shared == null ? round.isOverfull() : shared.isOverfull(round);
    }

    private void checkBaselines(boolean standing, long now) {
        if (check.isUnmoved(round, standing, now) && standing && stretch > JUMP) {
            share(now);
        }
    }

    private double nextWhileInDoubt(long now) {
        double most = Math.min(largestInTime(now), Math.min(0.75 * threads, 1.5 * round.load()));
        double roomy = Math.max(smallestBusy(now), most);
        return round.missed > 0 || (check.hasSeenQueue() && round.isSteady()) ? roomy : Math.max(limit, roomy);
    }

    /** Each step down waits for turns that began after the last, or it would go on down without seeing the effect. */
    private double nextInOverload(long now) {
        if (!round.isSteady() || (check.isTryingHigher() && !check.isTrialDue(now))) {
            return Math.max(smallestBusy(now), check.isTryingHigher() ? limit : Math.min(limit, largestInTime(now)));
        }
        boolean settled = smallestBusy(now) >= 0.8 * limit && check.isTrialDue(now);
        if (settled && mayBeShared && latency > LONGEST_TURN * allowance) {
            share(now);
            return limit;
        }
        return check.beginTrial(round, settled, now) ? 2 * limit + 1 : Math.max(smallestBusy(now), round.load() / 3);
    }

    private double smallestBusy(long now) {
        return limitFor(Math.min(HEADROOM, headroom(0.125)), now);
    }

    private double largestInTime(long now) {
        return limitFor(headroom(0.25), now);
    }

    /** How many times their baseline turns take if they use this {@code share} of what their requests have to spare. */
    private double headroom(double share) {
        double unqueued = Math.max(1, Math.min(round.baseline() * check.correction(), latency));
        double allowed = Math.min(round.allowance() / unqueued, Math.max(leeway / check.correction(), LEAST_LEEWAY));
        return Math.max(1, Math.min(1 + share * (allowed - 1), LONGEST_TURN * allowed));
    }

    /** The added part keeps a small resource busy while its turns come and go. */
    private double limitFor(double headroom, long now) {
        double serving =
                check.correction() * Math.max(round.load() / stretch, round.throughput(now) * round.baseline());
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
        shared = null;
        pace = 0;
        saturation.reset();
    }
}
