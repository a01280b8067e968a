package io.github.deadline.internal.support.instrument;

/** Interrupts the thread that created it, in such a way that the interrupt never outlives the wait it was meant for. */
public final class Interrupter {

    private final Thread thread = Thread.currentThread();
    private boolean waiting = true;
    private boolean interrupted;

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
