package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;

/** Looks at what slow handlers are doing. A look can pause every thread, so there are at most ten a second. */
final class StackSampler {

    private static final long GAP = 100 * Nanos.MILLISECOND;

    private final Clock clock;
    private long lastLook;

    StackSampler(Clock clock) {
        this.clock = clock;
        this.lastLook = clock.nanoTime() - GAP;
    }

    void sample(RequestState request) {
        Thread handler = request.handler().thread();
        long now = clock.nanoTime();
        if (handler != null && takeTurn(now)) {
            StackTraceElement[] stack = handler.getStackTrace();
            // The thread may have gone on to another request meanwhile.
            if (handler.equals(request.handler().thread())) {
                request.timeSpent().noteHandler(now, stack);
            }
        }
    }

    private synchronized boolean takeTurn(long now) {
        boolean due = now - lastLook >= GAP;
        if (due) {
            lastLook = now;
        }
        return due;
    }
}
