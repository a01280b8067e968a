package io.github.deadline.internal.budget;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.RequestState.Spared;
import org.jspecify.annotations.Nullable;

/** What kept one request from a whole answer in good time, or would have if enforced. Only reports read it. */
public final class Setbacks {

    private volatile @Nullable String openBreaker;
    private volatile boolean wentWithout;
    private volatile boolean lostBeforeCall;
    private volatile boolean late;
    private volatile @Nullable Spared spared;
    private volatile boolean answerSpared;
    private volatile @Nullable FinishReason reasonForLateness;

    /** An expiry, here or in a callee, has cost the request a result. */
    public void lostResult() {
        wentWithout = true;
    }

    /** An open circuit {@code breaker} has turned one of its calls away. */
    public void rejectedBy(String breaker) {
        openBreaker = breaker;
        wentWithout = true;
    }

    void spare(Phase phase, boolean refusal) {
        if (spared == null) {
            spared = new Spared(phase, refusal);
        }
    }

    void spareAnswer() {
        answerSpared = true;
    }

    @Nullable
    Spared spared() {
        // A wait inside the handler says more, and is noted only when it ends.
        return spared == null && answerSpared ? new Spared(Phase.HANDLER, false) : spared;
    }

    /** A call is sent. A {@code retry} makes up for what its call lost, but not for anything lost before that. */
    public void called(boolean retry) {
        if (retry) {
            wentWithout = lostBeforeCall;
        } else {
            lostBeforeCall = wentWithout;
        }
    }

    /** The answer has come after the deadline. {@code reason} is null if the request was stopped. */
    public void endedLate(@Nullable FinishReason reason) {
        reasonForLateness = reason;
        late = true;
    }

    /** Whether an expiry or an open breaker cost it a result, so that any answer is a fallback. */
    public boolean wentWithout() {
        return wentWithout;
    }

    /** The latest circuit breaker that turned one of its calls away. */
    public @Nullable String openBreaker() {
        return openBreaker;
    }

    public boolean isLate() {
        return late;
    }

    public @Nullable FinishReason reasonForLateness() {
        return reasonForLateness;
    }
}
