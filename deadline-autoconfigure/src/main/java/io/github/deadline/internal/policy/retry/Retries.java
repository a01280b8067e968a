package io.github.deadline.internal.policy.retry;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.CallLog;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.time.Nanos;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The attempts of one retried piece of work, and the veto on each further one. The retry engine keeps its own rules: it
 * runs each attempt under {@link #budget()}, and asks {@link #permit} once it has decided to try again.
 */
public final class Retries implements CallLog {

    /** Stands for the dependency of an attempt that made no HTTP call. */
    private static final String NO_DEPENDENCY = "none";

    private static final int MOST_KEYS = 1_000;

    private final Budget budget;
    private final RequestState request;
    private final @Nullable Retries outer;
    private final boolean enclosing;
    private final boolean vetoing;
    private final boolean hadDeadline;
    private final Map<Write, IdempotencyKey> keys = new HashMap<>();
    private volatile Round round = new Round();

    /** When the attempts cannot be enclosed: the request's latest failure from before this attempt. */
    private volatile @Nullable SentCall olderFailure;

    /** Bodies are streamed, so a write is known across attempts by its target and its place among the same. */
    private record Write(Target target, int position) {}

    private Retries(Budget budget, boolean enclosing, boolean vetoing) {
        this.vetoing = vetoing;
        this.request = budget.request();
        this.outer = around(budget);
        this.enclosing = enclosing;
        this.hadDeadline = budget.isEnforced();
        this.budget = enclosing ? budget.logging(this) : budget;
    }

    /**
     * For an engine that runs its attempts under {@link #budget()}. Call it before the first. Unless it is
     * {@code vetoing}, it permits every attempt, and only keeps the idempotency keys of their writes.
     */
    public static Retries of(Budget budget, boolean vetoing) {
        return new Retries(budget, true, vetoing);
    }

    /** As {@link #of}, or null if there is no deadline to bring the veto. */
    public static @Nullable Retries enclosing(@Nullable Budget budget) {
        return budget != null && budget.isEnforced() ? of(budget, true) : null;
    }

    /** The same, under the thread's budget. */
    public static @Nullable Retries enclosing() {
        return enclosing(ThreadScope.current());
    }

    /** As {@link #enclosing()}, for an engine that cannot. Each attempt is judged by the request's last failed call. */
    public static @Nullable Retries beside() {
        Budget budget = ThreadScope.current();
        if (budget == null || !budget.isEnforced()) {
            return null;
        }
        Retries retries = new Retries(budget, false, true);
        retries.olderFailure = RequestCalls.of(budget.request()).lastFailure();
        return retries;
    }

    /** As {@link #beside}, for an engine that only learns of the budget from its first {@code failure}. */
    public static @Nullable Retries after(@Nullable Throwable failure) {
        SentCall failed = failure == null ? null : FailedCalls.behind(failure);
        if (failed == null || !failed.budget().isEnforced()) {
            return null;
        }
        Retries retries = new Retries(failed.budget(), false, true);
        retries.round.add(failed);
        return retries;
    }

    static @Nullable Retries around(Budget budget) {
        return (Retries) budget.callLog();
    }

    /** The budget to run every attempt under. */
    public Budget budget() {
        return budget;
    }

    /** Makes that budget the thread's. */
    public DeadlineScope enter() {
        return ThreadScope.open(budget);
    }

    /** Whether another attempt may be made after this back-off. A yes is charged, so ask once for each failure. */
    public boolean permit(long backOffNanos) {
        SentCall culprit = culprit();
        Veto veto = vetoing ? veto(culprit, backOffNanos) : null;
        if (veto == null) {
            olderFailure = culprit != null ? culprit : olderFailure;
            round = round.next();
            request.backOff(Nanos.saturate(backOffNanos));
            return true;
        }
        String dependency =
                culprit == null ? NO_DEPENDENCY : culprit.retryBudget().dependency();
        request.runtime().events().retryVetoed(dependency, veto.label());
        if (veto.bindsCallers() || round.isRetry()) {
            giveUp(culprit);
        }
        return false;
    }

    /** The engine has used up its own attempts, so the layers above should not start over. */
    public void exhausted() {
        SentCall culprit = culprit();
        if (vetoing && round.isRetry() && (culprit == null || !culprit.isObserved())) {
            giveUp(culprit);
        }
    }

    private @Nullable Veto veto(@Nullable SentCall culprit, long backOffNanos) {
        // Only attempts that are enclosed can be given the same key again.
        boolean losesKey = !enclosing && culprit != null && culprit.reliesOnItsKey();
        if (losesKey || round.hasUnkeyedWrite() || (culprit != null && culprit.isUnkeyedWrite())) {
            return Veto.UNKEYED_WRITE;
        }
        if (isExempt(culprit)) {
            return null;
        }
        long now = request.runtime().clock().nanoTime();
        long useful = culprit == null
                ? 0
                : culprit.retryBudget().usefulNanos() + request.runtime().reserveNanos();
        if (!budget.hasTimeFor(Nanos.saturate(backOffNanos) + useful + Nanos.MILLISECOND)) {
            return Veto.NO_TIME;
        }
        if (culprit == null || request.reasonToFinish() != null) {
            return null;
        }
        if (culprit.isGivenUp()) {
            return Veto.RETRIED_BELOW;
        }
        return request.attempt() > 1
                ? Veto.RETRIED_ABOVE
                : RequestCalls.of(request).trySpend(culprit.retryBudget(), now);
    }

    /** A deadline ends with its request, and the veto with it: a stream may reconnect for hours. */
    private boolean isExempt(@Nullable SentCall culprit) {
        return request.hasWritten()
                || (hadDeadline && !budget.isEnforced())
                || (culprit != null && culprit.isObserved());
    }

    private @Nullable SentCall culprit() {
        SentCall known = round.culprit();
        if (enclosing || known != null) {
            return known;
        }
        SentCall latest = RequestCalls.of(request).lastFailure();
        return latest == null || latest.equals(olderFailure) ? null : latest;
    }

    private void giveUp(@Nullable SentCall culprit) {
        request.markRetryFutile();
        if (culprit != null) {
            culprit.giveUp();
        }
    }

    Round round() {
        return round;
    }

    @Nullable
    Retries outer() {
        return outer;
    }

    /** The key for this attempt's next write to {@code target}, or null if there are too many to keep. */
    synchronized @Nullable IdempotencyKey keyFor(Target target) {
        Write next = new Write(target, round.writesTo(target));
        if (keys.size() >= MOST_KEYS && !keys.containsKey(next)) {
            return null;
        }
        round.countWriteTo(target);
        return keys.computeIfAbsent(next, write -> outer == null ? new IdempotencyKey() : outer.keyFor(target));
    }
}
