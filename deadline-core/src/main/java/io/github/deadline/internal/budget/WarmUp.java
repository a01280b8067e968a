package io.github.deadline.internal.budget;

import io.github.deadline.internal.time.Nanos;

/**
 * The time that a request has lost to a cold process, by which its configured deadline moves. Loading classes is the
 * sign of it. A wait in a client that is warm loads none, so what other requests load meanwhile does not count.
 */
public final class WarmUp {

    /** Several times what a class takes, as first uses also run in the interpreter, on processors that are shared. */
    private static final long PER_CLASS = 2 * Nanos.MILLISECOND;

    private static final long LONGEST = 10_000 * Nanos.MILLISECOND;

    /** While classes are loading, looks follow this closely, so that no wait between them passes for warm-up. */
    private static final long CLOSE_LOOKS = 20 * Nanos.MILLISECOND;

    final WarmClients clients;

    private final long budgetNanos;
    private final long mostNanos;
    private volatile long nanos;
    private long classes;
    private long lookedAfter;
    private boolean loading;
    private int holds;

    /**
     * @param spareNanos how much longer than {@code budgetNanos} the caller will wait
     * @param classes how many have been loaded by {@code elapsedNanos} after the arrival
     */
    public WarmUp(long budgetNanos, long spareNanos, long classes, long elapsedNanos, WarmClients clients) {
        this.clients = clients;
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
        add(holds == 0 && remaining() > 0 ? elapsedNanos - lookedAfter : 0, classesNow - classes);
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

    /** Keeps the deadline where it is, as a warm client needs, or one whose timeout cannot be lengthened. */
    synchronized void hold() {
        holds++;
    }

    synchronized void release() {
        holds--;
    }

    private void add(long stretch, long loaded) {
        loading = loaded > 0;
        nanos = Math.min(mostNanos, nanos + Math.min(stretch, loaded * PER_CLASS));
    }

    private long remaining() {
        return budgetNanos + nanos - lookedAfter;
    }
}
