package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

/**
 * The queue in front of the container's threads or event loops. It is first in, first out, and the starter sees a
 * request only as it leaves. So the way to keep the queue short is to refuse what has waited long.
 */
final class ContainerQueue {

    /** In a standing overload, requests that have waited longer are refused. */
    static final long SHORT = 100 * MILLISECOND;

    /** A burst has arrived within this time, however long it then waits. An overload goes on arriving. */
    private static final long STANDING_AFTER = 600 * MILLISECOND;

    private boolean queueing;
    private long firstArrival;
    private long countedSince;
    private int waits;
    private int losses;
    private volatile long lastLongWaitAt;
    private volatile boolean standing;

    /**
     * Notes a request that has waited for longer than {@link #SHORT}.
     *
     * @param losing whether that has cost it its answer, or nearly
     */
    synchronized void waitedLong(long arrival, boolean losing, long now) {
        if (!queueing || now - lastLongWaitAt > STANDING_AFTER) {
            queueing = true;
            standing = false;
            firstArrival = arrival;
        }
        lastLongWaitAt = now;
        if (now - countedSince > STANDING_AFTER && waits >= 2 * Gate.FEWEST_WAITERS) {
            countedSince = now;
            waits = 0;
            losses = 0;
        }
        waits++;
        losses += losing ? 1 : 0;
        if (Pressure.areMany(losses, waits) && arrival - firstArrival >= STANDING_AFTER) {
            standing = true;
        }
    }

    boolean isStanding(long now) {
        return standing && now - lastLongWaitAt <= STANDING_AFTER;
    }
}
