package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One wait under a budget, and the answer to "how long may it take?". Mode, share, reserve and write grace are applied
 * here and nowhere else.
 *
 * <p>An adapter either passes {@link #remainingNanos()} to a wait that takes a timeout, or gives {@link #onExpiry} a
 * way to abort and then calls {@link #end()}. The answer is worked out afresh each time, because a write or the start
 * of the response can lengthen it while the step runs.
 */
public final class Step {

    /** Nothing useful fits in less, and it is the smallest budget that a header can carry. */
    private static final long SHORTEST = MILLISECOND;

    /** How long an enclosing step lets a wait inside it fail first, so that the application's fallback can answer. */
    private static final long INNER_STEP_LEAD = 20 * MILLISECOND;

    private final Budget budget;
    private final Request request;
    private final BudgetRuntime runtime;
    private final StepRules rules;
    private final long startNanos;
    private final boolean enforcing;

    /** Whether an enclosing step began before this one, and so needs to know of it. */
    private final boolean inner;

    private @Nullable Runnable abort;
    private Clock.@Nullable Alarm alarm;
    private boolean ended;
    private boolean charged;
    private long spent;
    private volatile boolean cut;

    Step(Budget budget, StepRules rules) {
        this.budget = budget;
        this.request = budget.request();
        this.runtime = request.runtime();
        this.rules = rules;
        this.startNanos = runtime.clock().nanoTime();
        this.inner = request.enter(rules);
        this.enforcing = rules.dependency() == null
                ? request.isEnforcing()
                : runtime.modes().enforcesDependency(rules.dependency(), request.isEnforcing());
    }

    static Step begin(Budget budget, StepRules rules) {
        Step step = new Step(budget, rules);
        long allowance = step.allowance();
        if (step.isSpent(allowance)) {
            throw step.expired(null);
        }
        if (step.isTooShort(allowance)) {
            throw step.refused();
        }
        if (step.isObserved()) {
            long observed = step.observedAllowance();
            if (step.isSpent(observed) || step.isTooShort(observed)) {
                step.request.spare(rules.phase(), !step.isSpent(observed));
            }
        }
        return step;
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

    private long remainingOf(long limit) {
        return limit == UNLIMITED ? limit : limit - (runtime.clock().nanoTime() - startNanos);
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
        if (nanos == UNLIMITED) {
            return null;
        }
        long elapsed = runtime.clock().nanoTime() - startNanos;
        return new Forwarded(Math.max(SHORTEST, nanos - elapsed - runtime.reserveNanos()), advisory);
    }

    /**
     * Runs {@code abort} on the timer's thread when the step is due, so it must not block. It never runs after
     * {@link #end()} has returned. A second call replaces the action, and runs it at once if the step is already cut.
     */
    public synchronized void onExpiry(Runnable abort) {
        if (ended) {
            return;
        }
        this.abort = abort;
        if (cut) {
            abort.run();
        } else if (alarm == null && arm(limit()) && inner) {
            request.armedSteps().incrementAndGet();
        }
    }

    /** Whether the timer has aborted the step. */
    public boolean isCut() {
        return cut;
    }

    /** Disarms the step, waiting for an abort that is under way. Returns whether it was cut. Safe to repeat. */
    public synchronized boolean end() {
        if (!ended && !cut && alarm != null) {
            alarm.cancel();
            if (inner) {
                request.armedSteps().decrementAndGet();
            }
        }
        charge();
        ended = true;
        abort = null;
        alarm = null;
        return cut;
    }

    /** How long the step took, for the thread that has ended it. 0 for an enclosing step. */
    public long spentNanos() {
        return spent;
    }

    /** Reports that the step ran out of time, and returns the exception to throw. */
    public DeadlineExceededException expired(@Nullable Throwable cause) {
        Duration length = isLimitedByTimeout() ? Duration.ofNanos(timeout()) : budget.granted();
        String time = chargeAndDescribe();
        return request.report(DeadlineExceededException.expired(phaseAtExpiry(), length, time, cause));
    }

    /** Reports that the step was turned away with time left, and returns the exception to throw. */
    public DeadlineExceededException refused() {
        String time = chargeAndDescribe();
        String reason = "the work cannot finish within its budget of "
                + budget.granted().toMillis() + " ms";
        return request.report(DeadlineExceededException.refused(
                rules.phase(), budget.granted(), time.isEmpty() ? reason : reason + " (" + time + ")"));
    }

    /** As {@link #refused()}, for a {@code reason} other than time. */
    public DeadlineExceededException refused(Phase phase, String reason) {
        end();
        return request.report(DeadlineExceededException.refused(phase, budget.granted(), reason));
    }

    /** Notes that a limit would have refused the step, had it been enforced. */
    public void spareRefusal() {
        if (!mustFinish()) {
            request.spare(rules.phase(), true);
        }
    }

    /** Whether the step has outlasted a limit that is only measured. */
    public boolean hasOutlastedObservedLimit() {
        return isObserved() && outlastsObservedLimit(runtime.clock().nanoTime() - startNanos);
    }

    private boolean outlastsObservedLimit(long spent) {
        return !cut && spent >= limit(budget.advisoryRemainingAt(startNanos));
    }

    /** A whole request names the wait that was cut inside it, if that one's error is still on its way up. */
    private Phase phaseAtExpiry() {
        Step last = rules.cut() == StepRules.Cut.WHOLE_REQUEST ? request.lastCut() : null;
        return last != null && last.remainingNanos() >= remainingNanos() - MILLISECOND
                ? last.rules.phase()
                : rules.phase();
    }

    private synchronized String chargeAndDescribe() {
        charge();
        return request.describeTime();
    }

    /** Books the step's time to the request, once. An enclosing step's time is that of the steps inside it. */
    private void charge() {
        if (charged || rules.encloses()) {
            return;
        }
        charged = true;
        spent = runtime.clock().nanoTime() - startNanos;
        request.timeSpent().add(rules.phase(), rules.dependency(), spent);
        if (isObserved() && outlastsObservedLimit(spent)) {
            request.spare(rules.phase(), false);
        }
    }

    private boolean mustFinish() {
        return budget.isProtected() || request.writes().hasLastingEffect();
    }

    private boolean isSpent(long allowance) {
        return allowance < SHORTEST + (rules.dependency() != null ? runtime.reserveNanos() : 0);
    }

    private boolean isTooShort(long allowance) {
        return allowance < rules.minNanos() && !request.writes().hasLastingEffect();
    }

    /** Whether some limit on the step is only measured. */
    private boolean isObserved() {
        return !enforcing || budget.hasAdvisoryDeadline();
    }

    private boolean arm(long limit) {
        if (limit == UNLIMITED) {
            return false;
        }
        alarm = runtime.clock().arm(startNanos + limit, this::fire);
        return true;
    }

    private synchronized void fire() {
        if (abort == null) {
            return;
        }
        long limit = limit();
        if (rules.encloses() && request.armedSteps().get() > (inner ? 1 : 0)) {
            // A whole request may hold a time limiter that takes a lead of its own.
            long lead = rules.cut() == StepRules.Cut.WHOLE_REQUEST ? 2 * INNER_STEP_LEAD : INNER_STEP_LEAD;
            limit = Math.min(Nanos.plus(limit, lead), timeout());
        }
        if (runtime.clock().nanoTime() - startNanos < limit) {
            arm(limit);
        } else {
            cut = true;
            if (inner) {
                request.lastCut(this);
            }
            abort.run();
        }
    }

    /** The time from the step's start until it is cut. */
    private long limit() {
        return enforcing ? limit(budget.bindingRemainingAt(startNanos)) : UNLIMITED;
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

    /** The step's part of the budget, from its start. */
    private long allowance() {
        return enforcing ? allowance(budget.bindingRemainingAt(startNanos)) : UNLIMITED;
    }

    /** What {@link #allowance()} would be if every deadline were enforced. */
    private long observedAllowance() {
        return allowance(budget.advisoryRemainingAt(startNanos));
    }

    private long allowance(long remaining) {
        return request.writes().hasLastingEffect()
                ? Nanos.plus(Math.max(remaining, 0), runtime.graceNanos())
                : Nanos.share(remaining, rules.share());
    }

    private long timeout() {
        return enforcing ? rules.timeoutNanos() : UNLIMITED;
    }
}
