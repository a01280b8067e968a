package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Start-time fair queueing over a resource's time. The first waiter belongs to the route that has had least for its
 * weight, and the last to the one that has had most. Guarded by its gate's lock.
 */
final class FairQueue {

    /** How much of its unused share a quiet route may save up, so that a few requests at once do not count as greed. */
    private static final long CREDIT = 100 * MILLISECOND;

    /** It may also save up this many of its rivals' requests, since it has to catch up after each of them. */
    private static final int CREDIT_IN_REQUESTS = 3;

    private final NavigableSet<Ticket> waiters = new TreeSet<>(FairQueue::compare);

    /** The furthest position served. Like the clock it may overflow, so positions are compared by difference. */
    private long served;

    /** No route falls further behind than this. */
    private long floor = -CREDIT;

    private long arrivals;
    private long work;
    private volatile int size;

    private static int compare(Ticket one, Ticket other) {
        return Long.signum(one.position != other.position ? one.position - other.position : one.order - other.order);
    }

    /** Gives a request its place in the order, and charges its route the expected cost in advance. */
    void place(Ticket ticket) {
        Lane lane = ticket.visit.lane;
        if (lane.position - floor < 0) {
            lane.position = floor;
        }
        // Its caller has been served here before, and would lose that work if this were refused.
        boolean resumed = ticket.request().isResumed() && lane.position - served >= 0;
        ticket.position = resumed ? served - 1 : lane.position;
        ticket.order = arrivals++;
        charge(ticket, ticket.cost);
    }

    /** Charges a request's route for time at the resource, or refunds it. */
    void charge(Ticket ticket, long nanos) {
        ticket.visit.lane.position += nanos / ticket.request().weight();
    }

    void serve(Ticket ticket) {
        long lag = CREDIT + CREDIT_IN_REQUESTS * ticket.cost;
        if (ticket.position - served > 0) {
            served = ticket.position;
            floor += Math.max(0, served - lag - floor);
        }
    }

    /** Whether the waiter's route has had less than its share, so that others are the cause of its wait. */
    boolean isOwed(Ticket ticket) {
        return ticket.position - served < 0;
    }

    /** As for a waiter, for the next request of a route. */
    boolean isOwed(Lane lane) {
        return lane.position - served < 0;
    }

    void add(Ticket ticket) {
        waiters.add(ticket);
        ticket.visit.waiting++;
        ticket.visit.lane.waiting++;
        work += ticket.cost;
        size = waiters.size();
    }

    void remove(Ticket ticket) {
        waiters.remove(ticket);
        ticket.visit.waiting--;
        ticket.visit.lane.waiting--;
        work -= ticket.cost;
        size = waiters.size();
    }

    /** The first waiter that is not {@code heldBack}. It looks at each one that is. */
    @Nullable
    Ticket first(Predicate<Ticket> heldBack) {
        for (Ticket waiter : waiters) {
            if (!heldBack.test(waiter)) {
                return waiter;
            }
        }
        return null;
    }

    @Nullable
    Ticket lastSheddable() {
        for (Ticket waiter : waiters.descendingSet()) {
            if (waiter.sheddable) {
                return waiter;
            }
        }
        return null;
    }

    /**
     * The first waiter of {@code last}'s route if it came {@code before} that time and has less left, and otherwise
     * {@code last}. At a slow resource even a few waiters would spend in line the time that their work needs.
     */
    Ticket staleOr(Ticket last, long before) {
        Lane lane = last.visit.lane;
        Ticket oldest = first(waiter -> !waiter.sheddable || isOwed(waiter) || !waiter.visit.lane.equals(lane));
        if (oldest == null || oldest.askedAt - before >= 0) {
            return last;
        }
        return oldest.step().remainingNanos() < last.step().remainingNanos() ? oldest : last;
    }

    /** The time that all waiters are expected to take. */
    long work() {
        return work;
    }

    /** May be read without the lock. */
    int size() {
        return size;
    }
}
