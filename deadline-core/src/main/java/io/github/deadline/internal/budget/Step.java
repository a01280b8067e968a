package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One wait under a budget, from its start to how it ended. An adapter either passes {@link #remainingNanos()} to a wait
 * that takes a timeout, or gives {@link #onExpiry} a way to abort. Then it calls {@link #end()}.
 */
public final class Step extends StepLimit {

    /** A kind of wait is worth naming in reports once it has taken this part of the budget. */
    private static final double SLOW_SHARE = 0.25;

    /** Whether an enclosing step began before this one, and so needs to know of it. */
    private final boolean inner;

    /** Whether it is a wait of the handler's while tasks of the request run. */
    private final boolean besideTasks;

    private @Nullable Runnable abort;
    private Clock.@Nullable Alarm alarm;
    private volatile @Nullable Supplier<String> subject;
    private boolean ended;
    private boolean charged;
    private @Nullable WarmUp held;
    private long spent;
    private volatile boolean cut;
    private boolean paused;
    private boolean dueWhilePaused;

    Step(Budget budget, StepRules rules) {
        super(budget, rules);
        this.inner = request.nesting().enter(rules);
        this.besideTasks = isWait() && request.handler().threads().stepBegins();
        Guesses guesses = request.handler().guesses();
        if (guesses != null && isWait()) {
            guesses.stepBegan(startNanos());
        }
        WarmUp warmUp = request.warmUp();
        if (warmUp != null && warmUp.clients.isWarm(rules)) {
            warmUp.hold();
            held = warmUp;
        }
    }

    /** As {@link Budget#begin}, for a request's arrival. That is no wait, so with time in hand it needs no step. */
    public static void checkArrival(Budget budget, StepRules rules) {
        long left =
                budget.advisoryRemainingAt(budget.request().runtime().clock().nanoTime());
        if (left < Math.max(SHORTEST, rules.minNanos())) {
            begin(budget, rules);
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
                step.request.setbacks().spare(rules.phase(), !step.isSpent(observed));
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

    @Override
    public synchronized long firmRemainingNanos() {
        WarmUp warmUp = request.warmUp();
        if (warmUp != null && held == null && !ended) {
            warmUp.hold();
            held = warmUp;
        }
        return super.firmRemainingNanos();
    }

    /**
     * Says what the step runs or calls, in words that are safe to show. It is asked only if the step is slow or cut.
     */
    public void about(@Nullable Supplier<String> subject) {
        this.subject = subject;
    }

    /**
     * Keeps an error that the step has met, in words that are safe to show, so that a later expiry does not hide it.
     */
    public void noteFailure(String failure) {
        request.timeSpent().noteFailure(rules, failure);
    }

    /**
     * The application has the thread for a while, as between two reads of a body. It may write meanwhile, so that time
     * is its own, and a deadline is put off until {@link #resume()}. Returns false if the step has been cut.
     */
    public synchronized boolean pause() {
        if (!ended && !cut && !paused) {
            paused = true;
            Guesses guesses = request.handler().guesses();
            if (guesses != null) {
                guesses.waited(Thread.currentThread(), runtime.clock().nanoTime());
            }
        }
        return !cut;
    }

    /** The wait goes on, and is cut now if it has come due. */
    public synchronized void resume() {
        if (!paused || ended) {
            return;
        }
        paused = false;
        Guesses guesses = request.handler().guesses();
        if (guesses != null) {
            guesses.stepBegan(runtime.clock().nanoTime());
        }
        if (dueWhilePaused && alarm != null && !cut) {
            dueWhilePaused = false;
            alarm.cancel();
            fire();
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
        releaseWarmUp();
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
        chargeAndNote(true);
        StepRules blamed = request.nesting().rulesAtExpiryOf(this);
        budget.noteExpiry();
        // An inner step that is still on its way up has not been counted yet, so its time would pass for the handler's.
        DeadlineExceededException expiry = blamed.equals(rules)
                ? Expiries.expired(request, rules, length, cause)
                : Expiries.expired(blamed.phase(), blamed.phaseName(), length, request.describeTime(), cause);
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
        chargeAndNote(false);
        String time = request.describeTime();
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
            request.setbacks().spare(rules.phase(), true);
        }
    }

    /** Whether the step has outlasted a limit that is only measured. */
    public boolean hasOutlastedObservedLimit() {
        return isObserved() && !cut && elapsed() >= observedLimit();
    }

    private synchronized void chargeAndNote(boolean withSite) {
        decided = true;
        charge();
        if (isWait()) {
            note(withSite);
        }
    }

    /** Only a thread that has waited for the step has the application's code on its stack. */
    private void note(boolean withSite) {
        Supplier<String> about = subject;
        boolean waited = withSite && rules.phase() != Phase.ARRIVAL && thread.equals(Thread.currentThread());
        request.timeSpent().note(rules, spent, about == null ? null : about.get(), waited ? new Throwable() : null);
    }

    /** Books the step's time to the request, once. An enclosing step's time is that of the steps inside it. */
    private void charge() {
        if (charged || rules.encloses()) {
            return;
        }
        charged = true;
        releaseWarmUp();
        WarmUp warmUp = request.warmUp();
        if (warmUp != null && !cut) {
            warmUp.clients.used(rules);
        }
        if (besideTasks) {
            request.handler().threads().handlerStepEnded();
        }
        spent = elapsed();
        if (request.timeSpent()
                        .add(
                                rules,
                                subject != null,
                                startNanos(),
                                spent,
                                Nanos.share(budget.grantedNanos(), SLOW_SHARE))
                && isWait()) {
            note(true);
        }
        if (!cut) {
            bookLateness(spent);
        }
        accountFor(startNanos() + spent);
        if (hasOutlastedObservedLimit()) {
            request.setbacks().spare(rules.phase(), false);
        }
    }

    private void releaseWarmUp() {
        if (held != null) {
            held.release();
            held = null;
        }
    }

    /** Books the part of a step of {@code nanos} that lay past the deadline. */
    private void bookLateness(long nanos) {
        long left = budget.hasImposedDeadline() && isEnforcing() ? budget.imposedRemainingAt(startNanos()) : UNLIMITED;
        if (nanos > left) {
            request.lateness().use(nanos - Math.max(left, 0), cleanUp && !writesInCleanUp());
            FinishReason reason = reasonForOutrunning(nanos);
            if (left < 0 && request.isSafe() && reason == FinishReason.LATE_NOT_STUCK) {
                // The step was allowed its own time, but is not why the request was late before it.
                request.lateness().explain(-left, FinishReason.OWN_CODE);
            }
            request.lateness().explain(nanos - left, reason);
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

    /** A paused step is still looked at, since its request may end and leave it open. Its own limits hold. */
    private long nextLook(long elapsed) {
        return Math.min(limit(budget.ownRemainingAt(startNanos()), UNLIMITED), elapsed + SECOND_LOOK);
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
            dueWhilePaused = paused && !request.isFinished() && !request.isAbandoned();
            limit = Math.max(limit, dueWhilePaused ? nextLook(elapsed) : confirmed(own, elapsed));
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
