package io.github.deadline.internal.budget;

import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;

/**
 * Notes when enforcing would have cut the wait for a whole answer. It takes an alarm, because by the time that the wait
 * ends the response has begun, and a late answer looks the same as a long download.
 */
public final class ObservedWait {

    private final Step step;
    private final RequestState request;
    private Clock.Alarm alarm = () -> {};
    private boolean ended;

    private ObservedWait(Step step) {
        this.step = step;
        this.request = step.budget().request();
    }

    /** Starts to watch a {@code budget} that {@link Budget#isObserved() is observed}. */
    public static ObservedWait begin(Budget budget, StepRules rules) {
        ObservedWait wait = new ObservedWait(budget.beginAnyway(rules));
        long start = wait.step.startNanos();
        long remaining = budget.advisoryRemainingAt(start);
        if (remaining != Nanos.UNLIMITED) {
            long deadline = start + Math.max(0, remaining);
            long grace = budget.request().runtime().graceNanos();
            wait.checkAt(deadline, () -> {
                if (grace != Nanos.UNLIMITED) {
                    wait.checkAt(deadline + grace, () -> {});
                }
            });
        }
        return wait;
    }

    public synchronized void end() {
        ended = true;
        alarm.cancel();
    }

    private synchronized void checkAt(long nanoTime, Runnable ifNotDue) {
        if (!ended) {
            alarm = request.runtime().clock().arm(nanoTime, () -> {
                if (step.hasOutlastedObservedLimit()) {
                    request.setbacks().spareAnswer();
                } else {
                    ifNotDue.run();
                }
            });
        }
    }
}
