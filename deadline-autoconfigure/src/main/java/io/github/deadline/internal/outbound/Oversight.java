package io.github.deadline.internal.outbound;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.retry.AdaptiveTimeout;
import io.github.deadline.internal.retry.Guard;
import io.github.deadline.internal.retry.Guard.Verdict;
import io.github.deadline.internal.retry.SentCall;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.internal.wire.DeadlineHeaders;
import org.jspecify.annotations.Nullable;

/** Takes one attempt through its dependency's adaptive timeout and guard, and tells them and the veto how it went. */
final class Oversight {

    /** A reply that nobody reads or closes, as when a cancel crosses it, frees its permit this long past its time. */
    private static final long ABANDONED_AFTER = 1_000 * Nanos.MILLISECOND;

    private final Clock clock;
    private final @Nullable AdaptiveTimeout adaptive;
    private final AdaptiveTimeout.@Nullable Grant grant;
    private final Step step;
    private final SentCall sent;

    private Guard.@Nullable Pass pass;
    private Clock.@Nullable Alarm abandonment;
    private int status;
    private @Nullable String retryAfter;
    private @Nullable Verdict failure;
    private boolean inFlight;
    private boolean timedOut;
    private boolean ended;

    /** Throws if the attempt must not be sent. */
    Oversight(Call call) {
        this.clock = call.budget().request().runtime().clock();
        // Cutting a write short on a guess would leave its outcome unknown.
        this.adaptive = call.isSafe() ? call.dependency().adaptiveTimeout() : null;
        this.grant = adaptive == null ? null : adaptive.grant(clock.nanoTime());
        StepRules rules = grant == null ? call.rules() : call.rules().withTimeout(grant.nanos());
        Guard guard = call.dependency().guard();
        try {
            this.step = call.budget().begin(rules);
            this.pass = guard != null && step.isRefusable() ? guard.enter(step) : null;
        } catch (RuntimeException notSent) {
            teachTimeout(false);
            throw notSent;
        }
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
            abandonment = clock.arm(clock.nanoTime() + left + ABANDONED_AFTER, () -> leave(Verdict.OUT_OF_TIME, 0));
        }
        if (inFlight || Replies.isFailure(status)) {
            retryAfter = headers.first("Retry-After");
        }
        if (Replies.isFailure(status)) {
            String retry = headers.first(DeadlineHeaders.RETRY);
            boolean expired = Replies.expiry(status, headers) != null;
            boolean hurried = expired && step.forwardsDeadline();
            fail(
                    hurried,
                    expired && !hurried && step.isLimitedByTimeout(),
                    retry != null && retry.strip().equalsIgnoreCase("no"));
        }
    }

    /** The attempt is over. It is {@code broken} if the transport failed, and out of time if it was {@code cut}. */
    synchronized void ended(boolean broken, boolean cut) {
        if (ended) {
            return;
        }
        ended = true;
        if (broken || cut || status == 0) {
            // With no reply and no error, the application stopped waiting.
            boolean ownTimeout = !broken && step.isLimitedByTimeout() && (status != 0 || step.remainingNanos() <= 0);
            fail(!broken && !ownTimeout, ownTimeout, false);
        }
        long nanos = clock.nanoTime() - step.startNanos();
        boolean succeeded = failure == null && status < 400;
        if (succeeded) {
            sent.succeeded(nanos);
        }
        teachTimeout(succeeded);
        leave(Verdict.HEALTHY, nanos);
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
            headers.replace(DeadlineHeaders.IDEMPOTENCY_KEY, sent.key());
        }
    }

    /** A {@code hurried} attempt ran out of time that a caller chose, and not of the dependency's own timeout. */
    private void fail(boolean hurried, boolean ownTimeout, boolean calleeGaveUp) {
        if (failure == null) {
            timedOut = ownTimeout;
            failure = hurried ? Verdict.OUT_OF_TIME : Verdict.FAILING;
            sent.failed(hurried, calleeGaveUp);
        }
    }

    private void teachTimeout(boolean succeeded) {
        if (adaptive == null || grant == null) {
            return;
        }
        if (succeeded) {
            adaptive.succeeded(grant, clock.nanoTime());
        } else {
            adaptive.failed(grant, clock.nanoTime(), timedOut);
        }
    }
}
