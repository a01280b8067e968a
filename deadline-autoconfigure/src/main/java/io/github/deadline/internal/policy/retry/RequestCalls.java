package io.github.deadline.internal.policy.retry;

import io.github.deadline.internal.budget.CallLog;
import io.github.deadline.internal.budget.RequestState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The calls of one whole request, whichever retry layer made them. */
final class RequestCalls implements CallLog {

    private static final int MOST_FAILURES = 32;

    /** Failed calls that nothing has repeated yet, newest first. */
    private final Deque<SentCall> failures = new ArrayDeque<>(0);

    private int calls;
    private int retries;

    static RequestCalls of(RequestState request) {
        return (RequestCalls) request.calls(RequestCalls::new);
    }

    synchronized void failed(SentCall call) {
        failures.addFirst(call);
        if (failures.size() > MOST_FAILURES) {
            failures.removeLast();
        }
    }

    synchronized @Nullable SentCall lastFailure() {
        return failures.peekFirst();
    }

    /**
     * The failed call that {@code call} repeats, if any. This is how a loop that cannot be hooked is told from fan-out.
     * Each failure explains one repeat.
     */
    synchronized @Nullable SentCall takeOriginalOf(SentCall call) {
        for (Iterator<SentCall> earlier = failures.iterator(); earlier.hasNext(); ) {
            SentCall failure = earlier.next();
            if (failure.hasTargetOf(call)) {
                earlier.remove();
                return failure;
            }
        }
        return null;
    }

    synchronized void countCall() {
        calls++;
    }

    /** Takes a retry from the request's allowance and the dependency's budget, or else says which one is spent. */
    synchronized @Nullable Veto trySpend(RetryBudget budget, long now) {
        if (retries >= budget.allowance(calls)) {
            return Veto.REQUEST_ALLOWANCE;
        }
        if (!budget.trySpend(now)) {
            return Veto.RETRY_BUDGET;
        }
        retries++;
        return null;
    }
}
