package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Lets the waiters of a burst have the container's last threads, since refusing them would fail work that is going to
 * be done. The loan ends when the resource is stuck, when the backlog keeps growing, or when another route can wait no
 * longer. Guarded by its gate's lock.
 */
final class ThreadLoan {

    /** A burst has reached the server within this time, however long it then waits for a thread. */
    private static final long LONGEST_BURST = 2_000 * MILLISECOND;

    /** The longest that a resource which serves nothing may keep health checks from a thread. */
    private static final long LONGEST_STALL = 2_000 * MILLISECOND;

    /** Requests that reach the server this soon after a queue forms have come all at once. */
    private static final long AT_ONCE = 600 * MILLISECOND;

    private static final long REVIEW_INTERVAL = 50 * MILLISECOND;

    private final Admission admission;
    private final Gate gate;
    private long queuedAt;
    private long servedAt;

    /** Every request that reached the server before this has had a thread. */
    private long passedUntil;

    /** The longest that a request of the burst has waited for its thread. */
    private long longestWait;

    private boolean growing;
    private Clock.@Nullable Alarm review;

    ThreadLoan(Admission admission, Gate gate) {
        this.admission = admission;
        this.gate = gate;
    }

    /** The queue is short, so any earlier burst is over and the next may be starting. */
    void restart(long now) {
        queuedAt = now;
        servedAt = now;
        longestWait = 0;
        growing = false;
    }

    void served(long now) {
        servedAt = now;
    }

    /** Whether {@code request} may wait although that leaves the container too few threads. */
    boolean lendsTo(RequestState request, long now) {
        long waited = request.containerWaitNanos();
        if (request.arrivalNanos() - queuedAt < LONGEST_BURST) {
            longestWait = Math.max(longestWait, waited);
        } else if (waited >= longestWait + longestWait / 10) {
            // A container that does not show its queue gives 0 for both, and so has the benefit of no doubt.
            growing |= waited > ContainerQueue.SHORT || admission.areThreadsTaken();
        }
        if (review == null) {
            passedUntil = now;
            review = admission.clock().arm(now + REVIEW_INTERVAL, this::review);
        }
        if (waited > 0 && request.arrivalNanos() - passedUntil > 0) {
            passedUntil = request.arrivalNanos();
        }
        boolean straggler = request.arrivalNanos() - queuedAt >= AT_ONCE;
        return !isOver(now) && !(straggler && keepsOthersWaiting(now));
    }

    private boolean isOver(long now) {
        long usualGap = 3 * gate.capacity().usualCostNanos();
        // Most bursts are soon gone, and ending the loan would fail far more requests than it saved.
        boolean passing = now - queuedAt < LONGEST_BURST && now - servedAt < usualGap + ContainerQueue.SHORT;
        return growing || now - servedAt >= Math.max(LONGEST_STALL, usualGap) || (!passing && keepsOthersWaiting(now));
    }

    private boolean keepsOthersWaiting(long now) {
        return now - passedUntil >= admission.bystanders().patienceNanos(now);
    }

    private void review() {
        boolean over = gate.locked(() -> {
            long now = gate.now();
            if (!admission.areThreadsTaken()) {
                passedUntil = now;
            }
            boolean repaid = gate.waiting() <= Gate.FEWEST_WAITERS || !admission.hasTooManyWaiters();
            boolean due = !repaid && isOver(now);
            review = repaid || due ? null : admission.clock().arm(now + REVIEW_INTERVAL, this::review);
            return due;
        });
        if (over) {
            admission.recallThreads();
        }
    }
}
