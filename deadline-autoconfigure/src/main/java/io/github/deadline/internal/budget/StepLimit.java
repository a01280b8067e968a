package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The answer to "how long may this step take?". Mode, share, reserve and write grace are applied here and nowhere else.
 * It is worked out afresh each time, because a write or the start of the response can lengthen it while the step runs.
 */
public abstract sealed class StepLimit permits Step {

    /** Nothing useful fits in less, and it is the smallest budget that a header can carry. */
    private static final long SHORTEST = MILLISECOND;

    final Budget budget;
    final Request request;
    final BudgetRuntime runtime;
    final StepRules rules;

    private final long startNanos;
    private final boolean enforcing;

    StepLimit(Budget budget, StepRules rules) {
        this.budget = budget;
        this.request = budget.request();
        this.runtime = request.runtime();
        this.rules = rules;
        this.startNanos = runtime.clock().nanoTime();
        this.enforcing = rules.dependency() == null
                ? request.isEnforcing()
                : runtime.modes().enforcesDependency(rules.dependency(), request.isEnforcing());
    }

    public Budget budget() {
        return budget;
    }

    /** When the step began, on the runtime's clock. */
    public long startNanos() {
        return startNanos;
    }

    /** Whether the step has a limit. If not, the adapter must leave the wait exactly as it is. */
    public boolean isBounded() {
        return limit() != UNLIMITED;
    }

    /** The time until the step is to be cut: 0 or less when that is due, or {@link Nanos#UNLIMITED}. */
    public long remainingNanos() {
        return remainingOf(limit());
    }

    /** For a timeout that cannot be lengthened later: what would remain if the request ended during this wait. */
    public long firmRemainingNanos() {
        return remainingOf(enforcing ? limit(budget.firmRemainingAt(startNanos)) : UNLIMITED);
    }

    /** Whether overload control may turn the step away early. */
    public boolean isSheddable() {
        return allowance() != UNLIMITED && !mustFinish();
    }

    /** Whether limits that the user configured apply, with or without a deadline. False in observe mode. */
    public boolean isEnforcing() {
        return enforcing;
    }

    /** Whether such a limit may turn the step away. */
    public boolean isRefusable() {
        return enforcing && !mustFinish();
    }

    /** Whether the step's own timeout is the tighter limit, so that an expiry says more of the callee than of us. */
    public boolean isLimitedByTimeout() {
        return timeout() != UNLIMITED && timeout() == limit();
    }

    /** Whether a callee is sent what is left of a caller's deadline, and not the step's own timeout. */
    public boolean forwardsDeadline() {
        return allowance() < timeout();
    }

    /** The budget to send to a callee now, or null for none. */
    public @Nullable Forwarded forwarded() {
        long enforced = Math.min(allowance(), timeout());
        boolean advisory = enforced == UNLIMITED;
        long nanos = advisory ? Math.min(observedAllowance(), rules.timeoutNanos()) : enforced;
        return nanos == UNLIMITED
                ? null
                : new Forwarded(Math.max(SHORTEST, nanos - elapsed() - runtime.reserveNanos()), advisory);
    }

    /** The whole length of the limit in force: the step's own timeout or share, or else its scope's budget. */
    Duration lengthOfLimit() {
        if (isLimitedByTimeout()) {
            return Duration.ofNanos(timeout());
        }
        long share = rules.share() < 1 ? allowance() : UNLIMITED;
        return share == UNLIMITED || isSpent(share) ? budget.granted() : Duration.ofNanos(share);
    }

    long elapsed() {
        return runtime.clock().nanoTime() - startNanos;
    }

    boolean mustFinish() {
        return budget.isProtected() || request.writes().hasLastingEffect();
    }

    boolean isSpent(long allowance) {
        return allowance < SHORTEST + (rules.dependency() != null ? runtime.reserveNanos() : 0);
    }

    boolean isTooShort(long allowance) {
        return allowance < rules.minNanos() && !request.writes().hasLastingEffect();
    }

    /** Whether some limit on the step is only measured. */
    boolean isObserved() {
        return !enforcing || budget.hasAdvisoryDeadline();
    }

    /** The time from the step's start until it is cut. */
    long limit() {
        return enforcing ? limit(budget.bindingRemainingAt(startNanos)) : UNLIMITED;
    }

    /** What {@link #limit()} would be if every deadline were enforced. */
    long observedLimit() {
        return limit(budget.advisoryRemainingAt(startNanos));
    }

    /** The step's part of the budget, from its start. */
    long allowance() {
        return enforcing ? allowance(budget.bindingRemainingAt(startNanos)) : UNLIMITED;
    }

    /** What {@link #allowance()} would be if every deadline were enforced. */
    long observedAllowance() {
        return allowance(budget.advisoryRemainingAt(startNanos));
    }

    long timeout() {
        return enforcing ? rules.timeoutNanos() : UNLIMITED;
    }

    private long limit(long remaining) {
        // Pending first: a write records its outcome before it stops being pending.
        boolean writing = request.writes().arePending();
        boolean awaited = switch (rules.cut()) {
            case AT_DEADLINE, NEVER -> false;
            case AFTER_GRACE -> true;
            case ENCLOSING -> writing;
            case WHOLE_REQUEST -> writing || !request.isSafe();
        };
        boolean lasting = request.writes().hasLastingEffect();
        if (rules.cut() == StepRules.Cut.NEVER || (lasting && rules.encloses())) {
            return rules.timeoutNanos();
        }
        return Math.min(
                Nanos.plus(allowance(remaining), awaited && !lasting ? runtime.graceNanos() : 0), rules.timeoutNanos());
    }

    private long allowance(long remaining) {
        return request.writes().hasLastingEffect()
                ? Nanos.plus(Math.max(remaining, 0), runtime.graceNanos())
                : Nanos.share(remaining, rules.share());
    }

    private long remainingOf(long limit) {
        return limit == UNLIMITED ? limit : limit - elapsed();
    }
}
