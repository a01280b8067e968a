package io.github.deadline.internal.policy.outbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.Forwarded;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.policy.admission.Ending;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.outbound.AttemptMonitor.End;
import io.github.deadline.internal.policy.retry.FailureClassifier;
import io.github.deadline.internal.policy.retry.SentCall;
import io.github.deadline.internal.policy.shape.FailureShape;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.policy.wire.WireFormat;
import java.net.SocketTimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to a dependency, from the wait for a connection to the last byte of the reply.
 *
 * <p>An adapter calls {@link #writeHeaders}, gives {@link #step()} a way to abort, and calls {@link #replied} when the
 * reply's headers are in. It always ends with {@link #finished()} or {@link #failed}; both are safe to repeat.
 */
public final class Attempt {

    /** From {@link #backOffMillis()}: this attempt's outcome is the call's. */
    public static final long NO_RETRY = -1;

    private final Call call;
    private final AttemptMonitor monitor;
    private final Step step;
    private final @Nullable Ticket turn;

    /** Null while a write is pending. */
    private final AtomicReference<Writes.@Nullable Outcome> outcome;

    private volatile @Nullable DeadlineExceededException expiry;

    /** Whether the limit has been lifted, for a stream or because the attempt is over. */
    private volatile boolean lifted;

    private volatile boolean toldToFinish;
    private volatile boolean resend;

    /** What the reply has said of the dependency's load. */
    private volatile Ending ending = Ending.UNMEASURED;

    private Attempt(Call call, AttemptMonitor monitor, @Nullable Ticket turn) {
        this.call = call;
        this.turn = turn;
        this.monitor = monitor;
        this.step = monitor.step();
        step.about(call.subject());
        this.outcome = new AtomicReference<>(call.isSafe() ? Writes.Outcome.DISCARDED : null);
    }

    static Attempt begin(Call call, @Nullable Ticket turn) {
        Attempt attempt = new Attempt(call, call.isSafe() ? new AttemptMonitor(call) : beginWrite(call), turn);
        if (turn != null) {
            // A reply that nobody reads or closes would keep its turn for good.
            turn.acquired(() -> attempt.step.isCut() || !call.budget().isEnforced());
        }
        return attempt;
    }

    private static AttemptMonitor beginWrite(Call call) {
        Writes writes = call.budget().request().writes();
        writes.started();
        try {
            return new AttemptMonitor(call);
        } catch (RuntimeException notSent) {
            writes.ended(Writes.Outcome.DISCARDED);
            throw notSent;
        }
    }

    public Step step() {
        return step;
    }

    /** Puts the budget as of now in place of any earlier one. With none, the application's headers stay as they are. */
    public void writeHeaders(HeaderWriter headers) {
        boolean finish = call.isResent() || step.tellsCalleeToFinish();
        toldToFinish = finish;
        Forwarded budget = finish ? null : step.forwarded();
        WireFormat format = call.dependency().format();
        removeEarlier(headers, finish || (budget != null && format.canSay(budget)));
        boolean propagates = call.dependency().propagates();
        if (finish && propagates) {
            headers.replace(DeadlineHeaders.FINISH, "true");
        }
        if (budget != null && propagates) {
            format.write(budget, headers::replace);
        }
        boolean enforced = propagates && budget != null && !budget.advisory();
        if (enforced) {
            writePriority(headers);
        }
        monitor.writeHeaders(headers, enforced || (propagates && finish));
    }

    private void writePriority(HeaderWriter headers) {
        RequestState request = call.budget().request();
        boolean resumed = request.isResumed() || (turn != null && turn.followsServedTurn());
        headers.replace(DeadlineHeaders.WEIGHT, request.weight() > 1 ? Integer.toString(request.weight()) : null);
        headers.replace(DeadlineHeaders.RESUMED, resumed ? "true" : null);
    }

    private void removeEarlier(HeaderWriter headers, boolean replaced) {
        if (call.isProxied()) {
            call.dependency().callerHeaders().forEach(name -> headers.replace(name, null));
            headers.replace(DeadlineHeaders.ATTEMPT, null);
        }
        if (call.isProxied() || replaced) {
            call.dependency().format().headers().forEach(name -> headers.replace(name, null));
        }
    }

    /** The transport is sending the request once more by itself, within this attempt's limit. */
    public void repeatedByTransport() {
        call.countAttempt(true);
    }

    /** The reply's headers are in. The step goes on to cover the body, unless that is a stream. */
    public void replied(int status, HeaderReader headers) {
        boolean inFlight = call.isKeyed() && Replies.isInFlight(status, headers);
        if (outcome.get() == null) {
            if (Replies.mayFollowWrite(status, headers)) {
                // The request cannot vouch for having written nothing, but the application's retry is not vetoed.
                call.budget().request().writes().declare(FinishReason.UNKNOWN_OUTCOME);
            }
            settle(inFlight ? Writes.Outcome.UNKNOWN : Replies.outcome(status, headers));
        }
        if (status >= 500 || status == 429) {
            step.noteFailure("status " + status);
        }
        monitor.replied(status, headers, inFlight);
        DeadlineExceededException callees = Replies.expiry(status, headers);
        ending = endingOf(status, callees);
        if (callees != null) {
            resend = !toldToFinish && step.mustOutliveCalleesExpiry() && call.tryResend();
            if (!resend) {
                call.budget().noteExpiry();
            }
        }
        if (call.dependency().isStreaming() || Replies.isStream(status, headers)) {
            finished();
        }
    }

    private static Ending endingOf(int status, @Nullable DeadlineExceededException callees) {
        if (callees == null) {
            return Replies.isFailure(status) ? Ending.UNMEASURED : Ending.SERVED;
        }
        return callees.isRefusal() ? Ending.REFUSED : Ending.CUT;
    }

    /** Whether the rest of the attempt has a limit. If not, the adapter can leave it as it is, and finish. */
    public boolean isBounded() {
        return step.isCut() || (!lifted && step.isBounded());
    }

    /** Whether the time is up. A transport's own timeout can get there just before the timer does. */
    public boolean isDue() {
        return step.isCut() || expiry != null || (!lifted && step.remainingNanos() <= 0);
    }

    /** The reply was read or closed, or the application lost interest in it. */
    public void finished() {
        lifted = true;
        boolean cut = step.end();
        monitor.ended(cut ? End.CUT : End.CLOSED);
        settle(Writes.Outcome.UNKNOWN);
        endTurn(cut ? Ending.CUT : ending);
    }

    /** The attempt failed. Returns the expiry if it was cut, which then is the real reason, and null otherwise. */
    public @Nullable DeadlineExceededException failed(@Nullable Throwable failure) {
        if (step.end() || isDue()) {
            return cut();
        }
        lifted = true;
        if (failure != null) {
            step.noteFailure(FailureShape.ofCall(failure));
        }
        monitor.ended(End.BROKEN);
        settle(Replies.outcome(failure));
        endTurn(Ending.UNMEASURED);
        return null;
    }

    /** Ends an attempt that ran out of time, and returns its expiry. That is reported once, however often asked for. */
    public DeadlineExceededException cut() {
        monitor.ended(End.CUT);
        endTurn(Ending.CUT);
        finished();
        synchronized (this) {
            DeadlineExceededException reported = expiry;
            if (reported == null) {
                reported = step.expired(null);
                if (step.isLimitedByTimeout()) {
                    FailureClassifier.markOwnTimeout(reported);
                }
                expiry = reported;
            }
            return reported;
        }
    }

    /** The message for the client's own exception, after {@link #cut()}. */
    private String explainCut() {
        String message = String.valueOf(cut().getMessage());
        return outcome.get() == Writes.Outcome.UNKNOWN
                ? message + "; the outcome is unknown, as the request may have taken effect"
                : message;
    }

    /** As {@link #cut()}, in the form of a transport's own timeout, which applications already handle. */
    public SocketTimeoutException cutAsTimeout() {
        SocketTimeoutException timeout = new SocketTimeoutException(explainCut());
        timeout.initCause(cut());
        return timeout;
    }

    /** Whether the callee has changed something, or may have. */
    public boolean mayHaveWritten() {
        return outcome.get() != Writes.Outcome.DISCARDED;
    }

    /** After a reply or a failure: how long to wait before the next attempt, or {@link #NO_RETRY}. Ask once. */
    public long backOffMillis() {
        if (resend) {
            return 0;
        }
        return step.isEnforcing() && monitor.isWorthRepeating()
                ? call.backOffMillis(monitor.retryAfterMillis(), mayHaveWritten())
                : NO_RETRY;
    }

    /** The attempt as the retries around it see it. */
    public SentCall sent() {
        return monitor.sent();
    }

    private void endTurn(Ending how) {
        if (turn != null) {
            turn.release(how);
        }
    }

    private void settle(Writes.Outcome result) {
        if (outcome.compareAndSet(null, result)) {
            call.budget().request().writes().ended(result);
            if (result == Writes.Outcome.DISCARDED) {
                sent().discarded();
            }
        }
    }
}
