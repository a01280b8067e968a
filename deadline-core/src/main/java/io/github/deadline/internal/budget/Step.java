package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One wait under a budget, from its start to how it ended. An adapter either passes {@link #remainingNanos()} to a wait
 * that takes a timeout, or gives {@link #onExpiry} a way to abort. Then it calls {@link #end()}.
 */
public final class Step extends StepLimit {

    /** Whether an enclosing step began before this one, and so needs to know of it. */
    private final boolean inner;

    /** Whether it is a wait of the handler's while tasks of the request run. */
    private final boolean besideTasks;

    private @Nullable Runnable abort;
    private Clock.@Nullable Alarm alarm;
    private boolean ended;
    private boolean charged;
    private long spent;
    private volatile boolean cut;

    Step(Budget budget, StepRules rules) {
        super(budget, rules);
        this.inner = request.nesting().enter(rules);
        this.besideTasks = isWait() && request.handler().threads().stepBegins();
        Guesses guesses = request.handler().guesses();
        if (guesses != null && isWait()) {
            guesses.stepBegan(startNanos());
        }
    }

    static Step begin(Budget budget, StepRules rules) {
        Step step = new Step(budget, rules);
        long allowance = step.allowance();
        if (step.isTooLate(allowance)) {
            throw step.expired(null);
        }
        if (step.isTooShort(allowance)) {
            throw step.refused();
        }
        if (step.isObserved()) {
            long observed = step.observedAllowance();
            if (step.isSpent(observed) || step.wouldBeTooShort(observed)) {
                step.request.spare(rules.phase(), !step.isSpent(observed));
            }
        }
        return step;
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
            request.nesting().armed();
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
                request.nesting().disarmed();
            }
        }
        charge();
        ended = true;
        decided = true;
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
        Duration length = lengthOfLimit();
        String time = chargeAndDescribe();
        StepRules blamed = request.nesting().rulesAtExpiryOf(this);
        budget.noteExpiry();
        DeadlineExceededException expiry = Expiries.expired(blamed, length, time, cause);
        if (budget.isSetByCaller() && !isLimitedByTimeout()) {
            Expiries.noteSetByCaller(expiry);
        }
        request.report(expiry);
        // The first report loads a logger and makes meters, which is no time of the handler's.
        accountFor(runtime.clock().nanoTime());
        return expiry;
    }

    /** Reports that the step was turned away with time left, and returns the exception to throw. */
    public DeadlineExceededException refused() {
        String time = chargeAndDescribe();
        String reason = "the work cannot finish within its budget of "
                + budget.granted().toMillis() + " ms";
        return request.report(
                Expiries.refused(rules, budget.granted(), time.isEmpty() ? reason : reason + " (" + time + ")"));
    }

    /** As {@link #refused()}, for a {@code reason} other than time. */
    public DeadlineExceededException refused(Phase phase, String reason) {
        end();
        return request.report(
                Expiries.refused(phase == rules.phase() ? rules : StepRules.of(phase), budget.granted(), reason));
    }

    /** Whether a wait that is known to last {@code nanos} is worth beginning. */
    public boolean fits(long nanos) {
        long limit = limit();
        long until = elapsed() + nanos;
        return until < limit || until < confirmed(limit, until);
    }

    /** Notes that a limit would have refused the step, had it been enforced. */
    public void spareRefusal() {
        if (!mustFinish()) {
            request.spare(rules.phase(), true);
        }
    }

    /** Whether the step has outlasted a limit that is only measured. */
    public boolean hasOutlastedObservedLimit() {
        return isObserved() && !cut && elapsed() >= observedLimit();
    }

    private synchronized String chargeAndDescribe() {
        decided = true;
        charge();
        return request.describeTime();
    }

    /** Books the step's time to the request, once. An enclosing step's time is that of the steps inside it. */
    private void charge() {
        if (charged || rules.encloses()) {
            return;
        }
        charged = true;
        if (besideTasks) {
            request.handler().threads().handlerStepEnded();
        }
        spent = elapsed();
        request.timeSpent().add(rules, spent);
        if (!cut) {
            bookLateness(spent);
        }
        accountFor(startNanos() + spent);
        if (hasOutlastedObservedLimit()) {
            request.spare(rules.phase(), false);
        }
    }

    /** Books the part of a step of {@code nanos} that lay past the deadline. */
    private void bookLateness(long nanos) {
        long left = budget.hasImposedDeadline() && isEnforcing() ? budget.imposedRemainingAt(startNanos()) : UNLIMITED;
        if (nanos > left) {
            request.lateness().use(nanos - Math.max(left, 0));
            request.lateness().explain(nanos - left, reasonForOutrunning(nanos));
        }
    }

    private FinishReason reasonForOutrunning(long nanos) {
        FinishReason known = shared ? FinishReason.SHARED_WORK : request.reasonToFinish();
        if (known != null || cleanUp) {
            return known != null ? known : FinishReason.CLEAN_UP;
        }
        boolean awaited = (rules.sendsWrite() || besideWrite) && nanos > Lateness.ALLOWANCE;
        return awaited ? FinishReason.WROTE : FinishReason.LATE_NOT_STUCK;
    }

    private void accountFor(long until) {
        Guesses guesses = request.handler().guesses();
        if (guesses != null && isWait()) {
            guesses.waited(thread, until);
        }
    }

    /** Whether its time is spent in a wait that the starter sees, and not in the application's code. */
    private boolean isWait() {
        return !rules.encloses() && rules.phase() != Phase.HANDLER;
    }

    private boolean arm(long limit) {
        if (limit == UNLIMITED) {
            return false;
        }
        alarm = runtime.clock().arm(startNanos() + limit, this::fire);
        return true;
    }

    private synchronized void fire() {
        if (abort == null) {
            return;
        }
        long elapsed = elapsed();
        long own = limit();
        long lead = request.nesting().leadFor(rules, inner, request.lateness().isStopped());
        long limit = Math.min(Nanos.plus(own, lead), timeout());
        if (elapsed >= limit) {
            limit = Math.max(limit, confirmed(own, elapsed));
        }
        if (elapsed < limit) {
            arm(limit);
        } else {
            cut = true;
            decided = true;
            if (inner) {
                request.nesting().cut(this);
            }
            abort.run();
        }
    }
}
