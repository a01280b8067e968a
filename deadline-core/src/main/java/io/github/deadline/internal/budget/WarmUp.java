package io.github.deadline.internal.budget;

import io.github.deadline.internal.time.Nanos;

/**
 * The time that a request has lost to a cold process, by which its configured deadline moves. Loading classes is the
 * sign of it. A wait that is stuck loads none, and so still ends when the budget has been spent on it.
 */
public final class WarmUp {

    /** Several times what a class takes, as first uses also run in the interpreter, on processors that are shared. */
    private static final long PER_CLASS = 2 * Nanos.MILLISECOND;

    private static final long LONGEST = 10_000 * Nanos.MILLISECOND;

    /** While classes are loading, looks follow this closely, so that no wait between them passes for warm-up. */
    private static final long CLOSE_LOOKS = 20 * Nanos.MILLISECOND;

    private final long budgetNanos;
    private final long mostNanos;
    private volatile long nanos;
    private long classes;
    private long lookedAfter;
    private boolean loading;
    private int fixedTimeouts;

    /**
     * @param spareNanos how much longer than {@code budgetNanos} the caller will wait
     * @param classes how many have been loaded by {@code elapsedNanos} after the arrival
     */
    public WarmUp(long budgetNanos, long spareNanos, long classes, long elapsedNanos) {
        this.budgetNanos = budgetNanos;
        this.mostNanos = Math.min(spareNanos, LONGEST);
        this.classes = classes;
        this.lookedAfter = elapsedNanos;
    }

    /** Counts the wait for the container, in which {@code loaded} classes were loaded, as by a servlet's start. */
    public synchronized void queuedWhileLoading(long loaded) {
        add(lookedAfter, loaded);
    }

    public long nanos() {
        return nanos;
    }

    /** Counts the time since the last look. After the deadline there is nothing left to save. */
    public synchronized void look(long elapsedNanos, long classesNow) {
        add(fixedTimeouts == 0 && remaining() > 0 ? elapsedNanos - lookedAfter : 0, classesNow - classes);
        classes = classesNow;
        lookedAfter = elapsedNanos;
    }

    /** How long after the arrival the next look is due, which is always before the deadline, or else never. */
    public synchronized long nextLook() {
        long half = remaining() / 2;
        return half < Nanos.MILLISECOND || nanos == mostNanos
                ? Nanos.UNLIMITED
                : lookedAfter + (loading ? Math.min(half, CLOSE_LOOKS) : half);
    }

    /** A client has been given a timeout that cannot be lengthened, so the deadline must stay where it is. */
    synchronized void hold() {
        fixedTimeouts++;
    }

    synchronized void release() {
        fixedTimeouts--;
    }

    private void add(long stretch, long loaded) {
        loading = loaded > 0;
        nanos = Math.min(mostNanos, nanos + Math.min(stretch, loaded * PER_CLASS));
    }

    private long remaining() {
        return budgetNanos + nanos - lookedAfter;
    }
}
