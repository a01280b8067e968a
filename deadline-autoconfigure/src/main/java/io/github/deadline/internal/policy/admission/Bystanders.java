package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Nanos;
import java.util.ArrayDeque;
import java.util.Deque;

/** Requests that have no part in a queue, but need one of the threads that its waiters hold. */
final class Bystanders {

    /** Longer than a loan to a stuck resource lasts, since no bystander is seen while all threads are taken. */
    private static final long REMEMBERED = 5_000 * MILLISECOND;

    private static final int MOST_REMEMBERED = 16;

    /** So many may be impatient callers, who must not be able to have a burst refused. */
    private static final int DISREGARDED = 2;

    private record Seen(long patienceNanos, long at) {}

    private final Deque<Seen> latest = new ArrayDeque<>();

    /** Notes one that had {@code budgetNanos}, and waited {@code waitedNanos} of it for a thread. */
    synchronized void saw(long budgetNanos, long waitedNanos, long now) {
        if (latest.size() == MOST_REMEMBERED) {
            latest.removeFirst();
        }
        latest.addLast(new Seen(waitedNanos > budgetNanos / 2 ? 0 : budgetNanos / 2, now));
    }

    /** For how long they can go without a thread. */
    synchronized long patienceNanos(long now) {
        return latest.stream()
                .filter(seen -> now - seen.at < REMEMBERED)
                .mapToLong(Seen::patienceNanos)
                .sorted()
                .skip(DISREGARDED)
                .findFirst()
                .orElse(Nanos.UNLIMITED);
    }
}
