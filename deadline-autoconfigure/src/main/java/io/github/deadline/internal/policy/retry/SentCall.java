package io.github.deadline.internal.policy.retry;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.wire.HttpMethods;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One HTTP request that was sent, as the retries around it need to know it. */
public final class SentCall {

    /** What is done about a second delivery of the request. */
    public enum Repeat {
        /** It changes nothing, or carries the application's own idempotency key. */
        HARMLESS,
        /** It writes, and the starter gives it a key. */
        NEEDS_KEY,
        /** It writes, and would do so twice. */
        HARMFUL
    }

    private final Budget budget;
    private final RetryBudget retryBudget;
    private final @Nullable Target target;
    private final RequestCalls requestCalls;

    /** Its dependency is only observed, so no retry of it is vetoed. */
    private final boolean observed;

    /** The attempts that it is part of, innermost first. */
    private final List<Round> rounds = new ArrayList<>(0);

    private int number = 1;
    private @Nullable String key;
    private boolean harmful;
    private volatile boolean hurried;
    private volatile long failedAt;
    private volatile boolean discarded;
    private volatile boolean givenUp;

    private SentCall(Budget budget, RetryBudget retryBudget, @Nullable Target target, boolean observed) {
        this.budget = budget;
        this.observed = observed;
        this.retryBudget = retryBudget;
        this.target = target;
        this.requestCalls = RequestCalls.of(budget.request());
    }

    /** Records a request that is about to be sent. With no {@code target}, it cannot be matched to an earlier one. */
    public static SentCall begin(
            Budget budget, RetryBudget retryBudget, @Nullable Target target, Repeat repeat, boolean observed) {
        SentCall call = new SentCall(budget, retryBudget, target, observed);
        call.join(Retries.around(budget), repeat);
        if (!call.isRetry()) {
            call.requestCalls.countCall();
            retryBudget.earn(budget.request().runtime().clock().nanoTime());
        }
        return call;
    }

    private void join(@Nullable Retries innermost, Repeat repeat) {
        IdempotencyKey kept = null;
        if (repeat == Repeat.NEEDS_KEY) {
            kept = innermost == null || target == null ? null : innermost.keyFor(target);
            key = (kept != null ? kept : new IdempotencyKey()).value();
        }
        // A key that the next attempt would not send again protects nothing.
        harmful = !observed && repeat != Repeat.HARMLESS && kept == null && !isIdempotent();
        SentCall original = requestCalls.takeOriginalOf(this);
        number = original == null ? 1 : original.number + 1;
        for (Retries retries = innermost; retries != null; retries = retries.outer()) {
            Round round = retries.round();
            rounds.add(round);
            number = Math.max(number, round.add(this));
        }
    }

    /** Whether it repeats an earlier call of this request. */
    public boolean isRetry() {
        return number > 1;
    }

    /** Its {@code Deadline-Attempt}: above 1 if it, or the request that it serves, is a retry. */
    public int attemptNumber() {
        return Math.max(number, budget.request().attempt());
    }

    /** The idempotency key that the starter gives it, if any. */
    public @Nullable String key() {
        return key;
    }

    /** It is certain to have changed nothing. */
    public void discarded() {
        discarded = true;
        if (harmful) {
            rounds.forEach(Round::writeDiscarded);
        }
    }

    public void succeeded(long nanos) {
        retryBudget.succeeded(nanos);
    }

    /**
     * It got no reply, or an error.
     *
     * @param hurried whether it ran out of time that a caller had chosen
     * @param calleeGaveUp whether the reply said {@code Deadline-Retry: no}
     */
    public void failed(boolean hurried, boolean calleeGaveUp) {
        this.failedAt = budget.request().runtime().clock().nanoTime();
        this.hurried = hurried;
        if (calleeGaveUp) {
            giveUp();
        }
        if (calleeGaveUp && !observed && budget.isEnforced()) {
            budget.request().markRetryFutile();
        }
        requestCalls.failed(this);
        rounds.forEach(round -> round.failed(this));
    }

    Budget budget() {
        return budget;
    }

    RetryBudget retryBudget() {
        return retryBudget;
    }

    boolean hasTargetOf(SentCall other) {
        return target != null && target.equals(other.target);
    }

    boolean isUnkeyedWrite() {
        return harmful && !discarded;
    }

    /** Whether it would write twice if it were sent again with another key than the starter gave it. */
    boolean reliesOnItsKey() {
        return key != null && !observed && !discarded && !isIdempotent();
    }

    private boolean isIdempotent() {
        return target != null && HttpMethods.isIdempotentWrite(target.method());
    }

    long failedAt() {
        return failedAt;
    }

    boolean wasHurried() {
        return hurried;
    }

    boolean isObserved() {
        return observed;
    }

    void giveUp() {
        givenUp = true;
    }

    boolean isGivenUp() {
        return givenUp;
    }
}
