package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What a request's enclosing steps know of the steps inside them. Both are due at the same moment, and the inner one
 * should fail first: it names the phase, and the application's fallback can then still answer.
 */
final class EnclosingSteps {

    private static final long LEAD = 20 * MILLISECOND;

    private static final AtomicIntegerFieldUpdater<EnclosingSteps> ARMED =
            AtomicIntegerFieldUpdater.newUpdater(EnclosingSteps.class, "armed");

    /** Not volatile: it is set before the enclosed work is handed to any other thread. */
    private boolean enclosed;

    /** The inner steps that are waiting for an alarm, or were cut by one. */
    private volatile int armed;

    private volatile @Nullable Step lastCut;

    /** Notes a new step, and says whether it is an inner one: whether an enclosing one came before it. */
    boolean enter(StepRules rules) {
        boolean inner = enclosed;
        if (rules.encloses()) {
            enclosed = true;
        }
        return inner;
    }

    void armed() {
        ARMED.incrementAndGet(this);
    }

    void disarmed() {
        ARMED.decrementAndGet(this);
    }

    void cut(Step inner) {
        lastCut = inner;
    }

    /** How long past its limit an armed step waits for others to fail first. */
    long leadFor(StepRules rules, boolean inner, boolean cleaningUp) {
        if (cleaningUp && rules.cut() == StepRules.Cut.WHOLE_REQUEST) {
            // The error of an inner step is passing through the application's handlers.
            return Lateness.ALLOWANCE;
        }
        if (!rules.encloses() || armed <= (inner ? 1 : 0)) {
            return 0;
        }
        // A whole request may hold a time limiter that takes a lead of its own.
        return rules.cut() == StepRules.Cut.WHOLE_REQUEST ? 2 * LEAD : LEAD;
    }

    /** A whole request names the wait that was cut inside it, if that one's error is still on its way up. */
    StepRules rulesAtExpiryOf(Step step) {
        Step last = step.rules.cut() == StepRules.Cut.WHOLE_REQUEST ? lastCut : null;
        return last != null && last.remainingNanos() >= step.remainingNanos() - MILLISECOND ? last.rules : step.rules;
    }
}
