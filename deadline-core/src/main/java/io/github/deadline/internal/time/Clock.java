package io.github.deadline.internal.time;

/** Monotonic time and alarms on it. They are one interface so that a fake clock drives the timer too. */
public interface Clock {

    /** The clock of {@link System#nanoTime()}, with the timer that the whole process shares. */
    static Clock system() {
        return TimingWheel.SHARED;
    }

    /** Nanoseconds since an arbitrary origin. The value may overflow, so only differences mean anything. */
    long nanoTime();

    /** The processor time that {@code thread} has used, or 0 where that is not known, as for a virtual thread. */
    default long processorNanos(Thread thread) {
        return 0;
    }

    /** The processor time that the process has used for each of its processors, or 0 where that is not known. */
    default long busyNanos() {
        return 0;
    }

    /** How many classes the process has loaded so far, or 0 where that is not known. */
    default long loadedClasses() {
        return 0;
    }

    /** Runs {@code task} no earlier than {@code atNanos}. It shares a thread with all alarms and must not block. */
    Alarm arm(long atNanos, Runnable task);

    /** As {@link #arm}, for a task that only measures and ends no wait. */
    default Alarm watch(long atNanos, Runnable task) {
        return arm(atNanos, task);
    }

    /** A task that waits for its time. */
    interface Alarm {

        /** Forgets the task. One that is already due may still run. */
        void cancel();
    }
}
