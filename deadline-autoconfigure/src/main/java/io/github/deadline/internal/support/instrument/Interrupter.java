package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.Step;
import java.util.function.BooleanSupplier;

/** Interrupts the thread that created it, in such a way that the interrupt never outlives the wait it was meant for. */
public final class Interrupter {

    private final Thread thread = Thread.currentThread();
    private boolean waiting = true;
    private boolean interrupted;

    /** Runs {@code acquire}, which takes no limit, until {@code step} is due. Returns whether it succeeded. */
    public static boolean await(Step step, BooleanSupplier acquire) {
        Interrupter caller = new Interrupter();
        step.onExpiry(caller::interrupt);
        boolean acquired;
        try {
            acquired = acquire.getAsBoolean();
        } finally {
            step.end();
            caller.leave();
        }
        if (!acquired && step.isCut()) {
            step.expired(null);
        }
        return acquired;
    }

    public synchronized void interrupt() {
        // An interrupt that is there already is someone else's, and must not be cleared as ours.
        if (waiting && !thread.isInterrupted()) {
            interrupted = true;
            thread.interrupt();
        }
    }

    /** The thread is going back to the application's code. Only that thread may call this. */
    public synchronized void leave() {
        waiting = false;
        if (interrupted) {
            interrupted = false;
            Thread.interrupted();
        }
    }

    /** The thread is waiting in the library again. */
    public synchronized void reenter() {
        waiting = true;
    }
}
