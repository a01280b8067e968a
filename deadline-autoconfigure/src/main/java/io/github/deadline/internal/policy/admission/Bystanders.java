package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Nanos;

/** Requests that have no part in a queue, but need one of the threads that its waiters hold. */
final class Bystanders {

    /** Longer than a loan to a stuck resource lasts, since no bystander is seen while all threads are taken. */
    private static final long REMEMBERED = 5_000 * MILLISECOND;

    private long patience = Nanos.UNLIMITED;
    private long seenAt;

    /** Notes one that had {@code budgetNanos}, and waited {@code waitedNanos} of it for a thread. */
    synchronized void saw(long budgetNanos, long waitedNanos, long now) {
        long own = waitedNanos > budgetNanos / 2 ? 0 : budgetNanos / 2;
        if (own <= patienceNanos(now)) {
            patience = own;
            seenAt = now;
        }
    }

    /** For how long the least patient of them can go without a thread. */
    synchronized long patienceNanos(long now) {
        return now - seenAt < REMEMBERED ? patience : Nanos.UNLIMITED;
    }
}
