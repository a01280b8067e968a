package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Lets waiters have the container's last threads for a moment, since refusing them would fail work that is about to be
 * done. Once that hurts another route, only those that came all at once keep the loan. Guarded by its gate's lock.
 */
final class Burst {

    /** A burst is what reaches the server this soon after a queue forms, however long it then waits for a thread. */
    private static final long LENGTH = 200 * MILLISECOND;

    /** The longest that routes with no need of the resource may be left without a thread. */
    private static final long LOAN = 2_000 * MILLISECOND;

    private final Clock clock;
    private final Runnable recall;

    private long start;
    private Clock.@Nullable Alarm alarm;

    /** {@code recall} takes back the threads of a burst that has had them for too long. */
    Burst(Clock clock, Runnable recall) {
        this.clock = clock;
        this.recall = recall;
    }

    /** The queue is short, so any earlier burst is over and the next may be starting. */
    void restart(long now) {
        start = now;
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    /** Whether a request that reached the server at {@code arrival} may wait beyond the limit. */
    boolean lendsTo(long arrival, boolean hurting, long now) {
        boolean lends = (!hurting || arrival - start < LENGTH) && now - start < LOAN;
        if (lends && alarm == null) {
            alarm = clock.arm(start + LOAN, recall);
        }
        return lends;
    }
}
