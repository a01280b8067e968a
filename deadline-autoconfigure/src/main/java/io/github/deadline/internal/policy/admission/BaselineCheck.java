package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.policy.admission.LearnedLimit.HEADROOM;
import static io.github.deadline.internal.policy.admission.LearnedLimit.LONGEST_TURN;
import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import org.jspecify.annotations.Nullable;

/**
 * Tests the baselines that a {@link LearnedLimit} rests on, which may be out of date. Whenever the load has changed,
 * the turns' time must have changed with it. If not, none of this load was queueing, and that time is the new baseline.
 * Guarded by its gate's lock.
 */
final class BaselineCheck {

    private static final int SMALL_LIMIT = 8;

    // Changes of the load, as logarithms.
    private static final double SMALL = Math.log(1.5);
    private static final double LARGE = Math.log(2.5);

    /** The standard error at which a time that follows the load can still be told from one that does not. */
    private static final double MOST_DOUBT = 0.2;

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

    private double correction = 1;
    private boolean queueSeen;
    private Trial trial = Trial.NONE;
    private long trialBeganAt;
    private long nextTrialAt;
    private long pause = FIRST_PAUSE;

    /** What later rounds, under another load, are compared with. */
    private @Nullable Reading compared;

    private @Nullable Reading latest;

    /** Whether the load has changed, but the turns differ too much to tell yet what that did. */
    private boolean undecided;

    BaselineCheck(long now) {
        this.trialBeganAt = now;
        this.nextTrialAt = now;
    }

    /** What the routes' baselines are multiplied by. */
    double correction() {
        return correction;
    }

    /** Whether the turns' time followed the latest change of the load. */
    boolean hasSeenQueue() {
        return queueSeen;
    }

    /** Turns are being missed, so a raised baseline was too high. */
    void retreat() {
        correction = Math.min(correction, Math.max(1, 0.7 * correction));
    }

    boolean isTryingHigher() {
        return trial == Trial.HIGHER;
    }

    boolean isTrialDue(long now) {
        return now - nextTrialAt >= 0;
    }

    /**
     * Ends a trial of a higher limit, and begins the next trial if there is a reason for one.
     *
     * @param settled whether the limit has stopped falling, and a trial is due
     * @return whether the limit should now be doubled
     */
    boolean beginTrial(Round round, boolean settled, long now) {
        trial = trial == Trial.HIGHER ? Trial.NONE : trial;
        if (settled && !undecided && isSurelySlow(round)) {
            begin(Trial.LOWER, round, now);
            correction *= 0.7;
        } else if (isSuspiciouslySmall(round, settled, now)) {
            begin(Trial.HIGHER, round, now);
        }
        return trial == Trial.HIGHER;
    }

    /** Uneven turns have some long ones among them under any load, so their mean must be long too. */
    private boolean isSurelySlow(Round round) {
        Reading seen = latest != null ? latest : round.reading();
        return round.has(0.2, round.slow)
                && seen.stretch() * seen.baseline() * (1 - seen.error()) > round.allowance() / 5;
    }

    /** No pause holds a trial back once turns take longer than any queue under this limit could make them. */
    private boolean isSuspiciouslySmall(Round round, boolean settled, long now) {
        double stretch = round.stretch();
        boolean unexplained = stretch > (HEADROOM + 1.2) * correction && now - trialBeganAt > 2 * TRIAL_LENGTH;
        boolean affordable = (round.meanLoad() < SMALL_LIMIT ? 1 : 2) * round.latency() < round.allowance() / 4;
        return affordable && (unexplained || (settled && stretch > HEADROOM * correction));
    }

    private void begin(Trial kind, Round round, long now) {
        trial = kind;
        trialBeganAt = now;
        compared = latest != null ? latest : round.reading();
        nextTrialAt = now + (long) Math.max(TRIAL_LENGTH, 4 * round.latency());
    }

    /** Takes a steady round. Returns whether the load has changed and the turns' time has not. */
    boolean isUnmoved(Round round, boolean standing, long now) {
        Reading after = note(round.reading());
        Reading before = compared != null ? compared : after;
        double change = Math.log(after.load() / before.load());
        double doubt = Math.hypot(before.error(), after.error()) / Math.abs(change);
        boolean changed = after.isOfSameMixAs(before) && isComparable(round, change, standing);
        undecided = changed && doubt > MOST_DOUBT;
        boolean comparable = changed && !undecided;
        double mostGrowth = trial == Trial.LOWER ? 0.5 : 0.25;
        double growth = Math.log(after.stretch() / before.stretch()) / change;
        // A time that moved against the load was moved by something else, such as the resource's other users.
        boolean unmoved = after.load() < 1.5 || (comparable && growth < mostGrowth && growth > -0.1 - 2 * doubt);
        if (unmoved) {
            correct(before, after);
            pauseTrials(round, now);
        } else if (comparable) {
            keepBaselines(growth >= mostGrowth, round, now);
        }
        remember(round, after, !undecided && (changed || change >= SMALL));
        return unmoved;
    }

    private void remember(Round round, Reading after, boolean startsAnew) {
        if (compared == null || startsAnew) {
            trial = Trial.NONE;
            compared = after;
        } else if (compared.gainsBy(after)) {
            compared = compared.plus(round.reading());
        }
    }

    private Reading note(Reading reading) {
        latest = latest != null && latest.gainsBy(reading) ? latest.plus(reading) : reading;
        return latest;
    }

    private void correct(Reading before, Reading after) {
        // A trial that went too low is only taken back.
        double most = trial == Trial.LOWER ? 2 * correction : before.stretch();
        correction = after.load() < 1.5 ? after.stretch() : Math.min(after.stretch(), most);
        queueSeen = false;
    }

    private void keepBaselines(boolean timeFollowedLoad, Round round, long now) {
        queueSeen = timeFollowedLoad;
        if (trial == Trial.HIGHER) {
            pauseTrials(round, now);
        }
    }

    private boolean isComparable(Round round, double change, boolean standing) {
        if (trial == Trial.LOWER) {
            return change <= -SMALL / 2;
        }
        // Other users of a shared resource keep it slow too. Near the deadline, only a large drop shows anything.
        if (round.latency() > LONGEST_TURN * round.allowance()) {
            return change <= -LARGE;
        }
        return change <= -SMALL || (change >= SMALL && (!standing || trial == Trial.HIGHER));
    }

    private void pauseTrials(Round round, long now) {
        nextTrialAt = now + (long) Math.max((double) pause, 20 * round.latency());
        pause = Math.min(2 * pause, LONGEST_PAUSE);
    }
}
