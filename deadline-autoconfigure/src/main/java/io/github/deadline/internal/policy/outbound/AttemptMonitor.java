package io.github.deadline.internal.policy.outbound;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Forwarded;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.retry.AdaptiveTimeout;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.policy.retry.Guard.Verdict;
import io.github.deadline.internal.policy.retry.SentCall;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** Takes one attempt through its dependency's adaptive timeout and guard, and tells them and the veto how it went. */
final class AttemptMonitor {

    /** A reply that nobody reads or closes, as when a cancel crosses it, frees its permit this long past its time. */
    private static final long ABANDONED_AFTER = 1_000 * Nanos.MILLISECOND;

    /** A callee or a proxy that fails after this much of the budget that it was sent has probably run out of it. */
    private static final double NEARLY_ALL = 0.8;

    private final Clock clock;
    private final @Nullable AdaptiveTimeout adaptive;
    private final AdaptiveTimeout.@Nullable Grant grant;
    private final Step step;
    private final SentCall sent;
    private final boolean quotesKeys;

    /** Noted at the start, because a write's own reply can lift the deadline that it was sent with. */
    private final boolean sentDeadline;

    /** The time that a caller's header leaves the attempt, where that is its tightest limit. Otherwise unlimited. */
    private final long callersNanos;

    /** The time that the attempt had as it began. */
    private final long givenNanos;

    private Guard.@Nullable Pass pass;
    private Clock.@Nullable Alarm abandonment;
    private int status;
    private @Nullable String retryAfter;
    private @Nullable Verdict failure;
    private boolean inFlight;
    private boolean timedOut;
    private boolean ended;

    /** Who ended an attempt: the application, a failure of the transport, or the timer. */
    enum End {
        CLOSED,
        BROKEN,
        CUT
    }

    /** Throws if the attempt must not be sent. */
    AttemptMonitor(Call call) {
        this.clock = call.budget().request().runtime().clock();
        this.quotesKeys = call.dependency().quotesKeys();
        // Cutting a write short on a guess would leave its outcome unknown.
        this.adaptive = call.isSafe() ? call.dependency().adaptiveTimeout() : null;
        Budget budget = call.budget();
        long now = clock.nanoTime();
        long remaining = budget.remainingAt(now);
        this.grant =
                adaptive == null ? null : adaptive.grant(now, budget.isSetByCaller() ? remaining : Nanos.UNLIMITED);
        StepRules rules = grant == null ? call.rules() : call.rules().withTimeout(grant.nanos());
        Guard guard = call.dependency().guard();
        try {
            this.step = budget.begin(rules);
            this.pass = guard != null && step.isRefusable() ? guard.enter(step) : null;
        } catch (RuntimeException notSent) {
            teachTimeout(false);
            throw notSent;
        }
        this.sentDeadline = step.forwardsDeadline() && !call.isResent();
        Forwarded forwarded = budget.isSetByCaller() && sentDeadline ? step.forwarded() : null;
        this.callersNanos = forwarded == null ? Nanos.UNLIMITED : forwarded.nanos();
        this.givenNanos = Math.min(remaining, step.remainingNanos());
        this.sent = call.send(step.isEnforcing());
    }

    Step step() {
        return step;
    }

    SentCall sent() {
        return sent;
    }

    /** A reply that says that its key is {@code inFlight} is no failure, but is worth asking for again. */
    synchronized void replied(int status, HeaderReader headers, boolean inFlight) {
        this.status = status;
        this.inFlight = inFlight;
        long left = step.remainingNanos();
        if (pass != null && left != Nanos.UNLIMITED) {
            abandonment = clock.arm(clock.nanoTime() + left + ABANDONED_AFTER, () -> leave(Verdict.ABANDONED, 0));
        }
        if (inFlight || Replies.isFailure(status)) {
            retryAfter = headers.first("Retry-After");
        }
        if (Replies.isFailure(status)) {
            String retry = headers.first(DeadlineHeaders.RETRY);
            boolean expired = Replies.expiry(status, headers) != null;
            boolean hurried = (expired && sentDeadline) || hasUsedCallersTime();
            fail(
                    hurried,
                    expired && !hurried && step.isLimitedByTimeout(),
                    retry != null && retry.strip().equalsIgnoreCase("no"));
        }
    }

    synchronized void ended(End how) {
        if (ended) {
            return;
        }
        ended = true;
        if (how == End.BROKEN) {
            fail(hasUsedCallersTime(), false, false);
        } else if (how == End.CUT || status == 0) {
            failUnfinished(how == End.CUT);
        }
        long nanos = clock.nanoTime() - step.startNanos();
        boolean succeeded = failure == null && status < 400;
        if (succeeded) {
            sent.succeeded(nanos);
        }
        teachTimeout(succeeded);
        leave(Verdict.HEALTHY, nanos);
    }

    private void failUnfinished(boolean cut) {
        boolean ownTimeout = step.isLimitedByTimeout() && (status != 0 || step.remainingNanos() <= 0);
        // With no reply, no error and no cut, the application stopped waiting.
        boolean dropped = failure == null && !cut && !ownTimeout && isMostTimeLeft();
        fail(!ownTimeout, ownTimeout, false);
        if (dropped) {
            failure = Verdict.ABANDONED;
        }
    }

    private synchronized void leave(Verdict unlessFailed, long nanos) {
        if (abandonment != null) {
            abandonment.cancel();
            abandonment = null;
        }
        if (pass != null) {
            pass.leave(failure == null ? unlessFailed : failure, nanos);
            pass = null;
        }
    }

    /** Whether the attempt has failed in a way that another may not. */
    synchronized boolean isWorthRepeating() {
        return inFlight || (failure != null && (status == 0 || Replies.isTransient(status)));
    }

    synchronized long retryAfterMillis() {
        return Replies.retryAfterMillis(retryAfter);
    }

    /** Sends the attempt's number, where the budget goes with it, and the key that the starter gave it. */
    void writeHeaders(HeaderWriter headers, boolean withBudget) {
        int number = sent.attemptNumber();
        if (withBudget) {
            headers.replace(DeadlineHeaders.ATTEMPT, number > 1 ? Integer.toString(number) : null);
        }
        if (sent.key() != null) {
            headers.replace(DeadlineHeaders.IDEMPOTENCY_KEY, quotesKeys ? '"' + sent.key() + '"' : sent.key());
        }
    }

    /** A {@code hurried} attempt ran out of time that a caller chose, and not of the dependency's own timeout. */
    private void fail(boolean hurried, boolean ownTimeout, boolean calleeGaveUp) {
        if (failure == null) {
            timedOut = ownTimeout;
            failure = hurried ? Verdict.OUT_OF_TIME : ownTimeout ? Verdict.TIMED_OUT : Verdict.FAILING;
            sent.failed(hurried, calleeGaveUp);
        }
    }

    /** Other stacks end a call at its deadline with a plain error or a reset, and do not say why. */
    private boolean hasUsedCallersTime() {
        return callersNanos != Nanos.UNLIMITED && clock.nanoTime() - step.startNanos() >= callersNanos * NEARLY_ALL;
    }

    private boolean isMostTimeLeft() {
        return givenNanos != Nanos.UNLIMITED && clock.nanoTime() - step.startNanos() < givenNanos / 2;
    }

    private void teachTimeout(boolean succeeded) {
        if (adaptive == null || grant == null) {
            return;
        }
        boolean byCaller = callersNanos != Nanos.UNLIMITED;
        if (succeeded) {
            adaptive.succeeded(grant, clock.nanoTime(), byCaller);
        } else {
            if (byCaller && failure == Verdict.OUT_OF_TIME) {
                adaptive.endedByCaller();
            }
            adaptive.failed(grant, clock.nanoTime(), timedOut);
        }
    }
}
