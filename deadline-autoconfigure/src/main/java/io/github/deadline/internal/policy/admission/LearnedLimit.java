package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import java.util.function.BooleanSupplier;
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
 * {@link SharedLimit} takes over. A limit with no {@link Payoff} is lifted.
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

    /** No queue under a limit stretches turns this far. */
    private static final double FAR_STRETCHED = 2.5;

    private final Saturation saturation = new Saturation();
    private final Payoff payoff = new Payoff();
    private final int threads;
    private final BooleanSupplier mayBeShared;
    private BaselineCheck check;
    private @Nullable SharedLimit shared;

    /** 0 for none. */
    private volatile int size;

    private double limit;

    /** Whether the limit only keeps a surge from growing, and no round has been judged under it. */
    private boolean provisional;

    /** Where most turns fail and the rest are quick, a short round may hold no quick one, or only a slowed one. */
    private long partlyBrokenUntil;

    private Round round;
    private double loadAtLastRound;
    private long imposedAt;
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

    /**
     * @param threads the number of the container's threads, if each turn holds one
     * @param mayBeShared false while this process's own processors are known to be what is full
     */
    LearnedLimit(int threads, BooleanSupplier mayBeShared, long now) {
        this.threads = threads;
        this.mayBeShared = mayBeShared;
        this.check = new BaselineCheck(now);
        this.round = new Round(now);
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
        boolean telling =
                (turn.ending() != Ending.REFUSED || turn.allowance() >= allowance / 2) && round.add(turn, latency, now);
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
            stretch = round.stretch();
            stretchedLoad = round.meanLoad();
            latency = round.latency();
            throughput = round.throughput(now);
            baseline = round.baseline();
            allowance = round.allowance();
            payoff.measure(round, isOn() && !provisional, now);
            if (isUnderLimit() && mayBeShared.getAsBoolean()) {
                weigh(now);
            }
        }
        if (isOn()) {
            // A resource that was not kept busy has shown only the least that it can do.
            boolean busy = stretch >= BUSY * check.correction() && round.isSteady();
            pace = Math.max(
                    busy ? 0 : pace, Math.max(throughput * baseline, round.served > 0 ? round.load() / stretch : 0));
            double next = next(standing, now);
            set(provisional && round.served > 0 ? Math.min(next, largestInTime()) : next);
            provisional = false;
        } else if (isSaturated(load, standing, now)) {
            impose(load, now);
            set(round.served > 0 ? Math.min(next(standing, now), largestInTime()) : next(standing, now));
        }
    }

    private boolean isSaturated(double load, boolean standing, long now) {
        if (now - partlyBrokenUntil < 0 || payoff.isBetterUnlimited(round)) {
            saturation.reset();
            return false;
        }
        return saturation.isShownBy(round, load, load >= threads / 2.0, standing, payoff.usualThroughput(), now);
    }

    private void weigh(long now) {
        Payoff.Verdict verdict = payoff.judge(round, now);
        if (verdict == Payoff.Verdict.NO_HELP) {
            lift();
        } else if (verdict == Payoff.Verdict.WORK_LOST) {
            share(now);
        }
    }

    private boolean isUnderLimit() {
        return isOn() && round.beganAfter(imposedAt);
    }

    private void share(long now) {
        if (shared == null && mayBeShared.getAsBoolean()) {
            shared = new SharedLimit(round, now);
            check = new BaselineCheck(now);
        }
    }

    private void impose(double load, long now) {
        imposedAt = now;
        boundAt = now;
        check = new BaselineCheck(now);
        set(load);
    }

    private double next(boolean standing, long now) {
        if (round.served == 0) {
            // A resource that goes on with calls that were cut must get fewer than it used to serve.
            double probes = round.cut == 0
                    ? 0
                    : round.allowance()
                            * Math.min(1.0 / PROBE_INTERVAL, Math.max(throughput, payoff.usualThroughput()) / 4);
            return Math.max(limit / 2, probes);
        }
        if (round.isPartlyBroken()) {
            return Math.max(limit, 2 * round.load() + 2);
        }
        if (round.has(0.1, round.refused)) {
            return Math.min(limit, 1.25 * throughput * latency + 1);
        }
        if (shared == null ? round.isOverfull() : shared.isOverfull(round)) {
            check.retreat();
        } else if (shared == null && round.isSteady()) {
            checkBaselines(standing, now);
        }
        if (shared != null) {
            return shared.next(limit, round, now);
        }
        return standing ? nextInOverload(now) : nextWhileInDoubt();
    }

    private void checkBaselines(boolean standing, long now) {
        if (check.isUnmoved(round, standing, now) && standing && stretch > FAR_STRETCHED) {
            share(now);
        }
    }

    private double nextWhileInDoubt() {
        double most = Math.min(largestInTime(), Math.min(0.75 * threads, 1.5 * round.load()));
        double roomy = Math.max(smallestBusy(), most);
        return round.missed > 0 || (check.hasSeenQueue() && round.isSteady()) ? roomy : Math.max(limit, roomy);
    }

    /** Each step down waits for turns that began after the last, or it would go on down without seeing the effect. */
    private double nextInOverload(long now) {
        if (!round.isSteady() || (check.isTryingHigher() && !check.isTrialDue(now))) {
            return Math.max(smallestBusy(), check.isTryingHigher() ? limit : Math.min(limit, largestInTime()));
        }
        boolean settled = smallestBusy() >= 0.8 * limit && check.isTrialDue(now) && isUnderLimit();
        if (settled && latency > LONGEST_TURN * allowance && mayBeShared.getAsBoolean()) {
            share(now);
            return limit;
        }
        return check.beginTrial(round, settled, now) ? 2 * limit + 1 : Math.max(smallestBusy(), round.load() / 3);
    }

    private double smallestBusy() {
        return limitFor(Math.min(HEADROOM, headroom(0.125)));
    }

    private double largestInTime() {
        return limitFor(headroom(0.25));
    }

    /** How many times their baseline turns take if they use this {@code share} of what their requests have to spare. */
    private double headroom(double share) {
        double unqueued = Math.max(1, Math.min(round.baseline() * check.correction(), latency));
        double allowed = Math.min(round.allowance() / unqueued, Math.max(leeway / check.correction(), LEAST_LEEWAY));
        return Math.max(1, Math.min(1 + share * (allowed - 1), LONGEST_TURN * allowed));
    }

    /** The added part keeps a small resource busy while its turns come and go. */
    private double limitFor(double headroom) {
        double serving = check.correction() * payoff.work();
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
