package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Ticket.State;
import io.github.deadline.internal.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Admission to one pool, with a permit for each connection.
 *
 * <p>Only the first borrow of a request that has not written queues here. A safe request may be shed from the queue; an
 * unsafe one only {@linkplain #checkAtDoor before its handler}. Its later borrows take a permit even when none is
 * free, which holds new requests back until started ones are done. All other work goes straight to the pool, where
 * about one request for each connection can be ahead of it. So neither side starves the other.
 */
public final class Gate {

    /** In a standing overload the queue holds this much work for each connection: enough to ride out a lull. */
    private static final long SHORT_QUEUE = 50 * MILLISECOND;

    /** No estimate shortens the queue below this, since even the slowest pool needs a few in hand to stay busy. */
    private static final int FEWEST_WAITERS = 4;

    private static final int MOST_LANES = 1024;

    private final Admission admission;
    private final Clock clock;
    private final IntSupplier size;
    private final BooleanSupplier closed;

    /** Not a monitor, which would pin a virtual thread. */
    private final Lock lock = new ReentrantLock();

    private final FairQueue queue = new FairQueue();
    private final Permits permits = new Permits();
    private final Reserve reserve = new Reserve(permits);
    private final Pressure pressure = new Pressure();
    private final Burst burst;
    private final Map<String, Lane> lanes = new HashMap<>();
    private final Lane overflow = new Lane();
    private volatile Runnable onRefusalAtDoor = () -> {};

    /** Stands in for a route that has not been measured yet. */
    private final Estimate usualCost = new Estimate();

    Gate(Admission admission, Clock clock, IntSupplier size, BooleanSupplier closed) {
        this.admission = admission;
        this.clock = clock;
        this.size = size;
        this.closed = closed;
        this.burst = new Burst(clock, admission::recallThreads);
    }

    /**
     * Asks for a turn at the pool, without blocking.
     *
     * @param maxWaitNanos the pool's own timeout, after which the borrow is let through for the pool to fail it
     * @return null if the borrow is none of the gate's business
     */
    public @Nullable Ticket enter(Step step, long maxWaitNanos) {
        if (!step.budget().isEnforced()) {
            return null;
        }
        RequestState request = step.budget().request();
        String route = request.route();
        boolean takesTurns = step.takesTurns();
        Ticket ticket;
        lock.lock();
        try {
            Visit visit = Visit.find(request, this);
            if (visit != null && visit.started) {
                return resume(new Ticket(this, step, visit, 0));
            }
            if (!takesTurns) {
                return null;
            }
            ticket = start(step, visit != null ? visit : Visit.begin(request, this, lane(route)), maxWaitNanos);
        } finally {
            lock.unlock();
        }
        if (ticket.state == State.WAITING) {
            admission.limitWaiters(this, ticket);
        }
        return ticket;
    }

    /** Borrows that wait here, and so are unknown to the pool. */
    public int waiting() {
        return queue.size();
    }

    boolean isClosed() {
        return closed.getAsBoolean();
    }

    int size() {
        return Math.max(1, size.getAsInt());
    }

    long now() {
        return clock.nanoTime();
    }

    private Lane lane(String route) {
        return lanes.size() < MOST_LANES
                ? lanes.computeIfAbsent(route, name -> new Lane())
                : lanes.getOrDefault(route, overflow);
    }

    private Ticket resume(Ticket ticket) {
        boolean nested = ticket.visit.permits > 0;
        ticket.visit.lane.nests |= nested;
        if (nested && permits.wouldDeadlock(ticket, size()) && ticket.step.isStoppable()) {
            ticket.decide(State.REFUSED);
        } else {
            grant(ticket, now());
        }
        return ticket;
    }

    private Ticket start(Step step, Visit visit, long maxWaitNanos) {
        long now = step.startNanos();
        long known = visit.lane.cost.nanos();
        Ticket ticket = new Ticket(this, step, visit, known > 0 ? known : usualCost.nanos());
        pressure.arrived(ticket.cost / size(), now);
        queue.place(ticket);
        if (queue.size() == 0 && permits.hasRoomFor(ticket, size()) && !isHeldBack(ticket, now)) {
            admit(ticket, now);
        } else {
            enqueue(ticket, maxWaitNanos);
        }
        return ticket;
    }

    private void enqueue(Ticket ticket, long maxWaitNanos) {
        long now = now();
        long remaining = ticket.sheddable ? ticket.step.remainingNanos() : ticket.step.turnRemainingNanos();
        long need = ticket.sheddable ? ticket.visit.lane.need(now, ticket.step.budget()) : 0;

        ticket.need = trusted(need, remaining);
        if (queue.size() < FEWEST_WAITERS) {
            burst.restart(now);
        }
        queue.add(ticket);
        long patience = remaining - ticket.need;
        if (patience <= 0) {
            shed(ticket, now);
        } else {
            boolean timesOut = maxWaitNanos < patience;
            ticket.alarm = clock.arm(now + Math.min(patience, maxWaitNanos), () -> giveUp(ticket, timesOut));
        }
        Ticket lost = permits.findLost();
        if (lost != null) {
            permits.remove(lost);
        }
        dispatch(now);
        Ticket last;
        while (queue.size() > FEWEST_WAITERS && (last = queue.lastSheddable()) != null && isTooFarBack(last)) {
            shed(last, now);
        }
    }

    /** A mean is only a guess at this request, so it gets the benefit of the doubt while others lose little by it. */
    private long trusted(long need, long remaining) {
        return pressure.isStanding() ? need : Math.min(need, remaining / 2);
    }

    /** Turns an unsafe request away if its route uses this pool, and a safe one would be shed in its place. */
    void checkAtDoor(Budget budget, boolean threadsAreTaken) {
        if (queue.size() < FEWEST_WAITERS) {
            return;
        }
        RequestState request = budget.request();
        String route = request.route();
        lock.lock();
        try {
            long now = now();
            Lane lane = lanes.get(route);
            if (lane == null || queue.isOwed(lane)) {
                return;
            }
            long wait = queue.work() / size();
            long remaining = budget.remainingAt(now);
            boolean surplus = pressure.isStanding()
                    ? threadsAreTaken || wait > SHORT_QUEUE
                    : threadsAreTaken && !(admission.yieldsToBursts() && burst.lendsTo(request.arrivalNanos(), now));
            if (!surplus && wait <= remaining - trusted(lane.need(now, budget), remaining)) {
                return;
            }
            pressure.arrived(lane.cost.nanos() / size(), now);
            pressure.refused(now);
        } finally {
            lock.unlock();
        }
        request.handler().waitAtDoor();
        onRefusalAtDoor.run();
        throw budget.beginAnyway(StepRules.of(Phase.POOL)).refused();
    }

    /** Reports the requests that are turned away before they ask for a connection. */
    public void onRefusalAtDoor(Runnable report) {
        onRefusalAtDoor = report;
    }

    private boolean isTooFarBack(Ticket last) {
        long wait = (queue.work() - last.cost) / size();
        boolean surplus = pressure.isStanding() && wait > SHORT_QUEUE && !queue.isOwed(last);
        return surplus || wait > last.step.remainingNanos() - last.need;
    }

    private void dispatch(long now) {
        while (queue.size() > 0) {
            Ticket next = queue.first(waiter -> isHeldBack(waiter, now));
            if (next == null || !permits.hasRoomFor(next, size())) {
                return;
            }
            queue.remove(next);
            admit(next, now);
        }
    }

    /** Only in a standing overload, where the queue is short enough to search. */
    private boolean isHeldBack(Ticket ticket, long now) {
        return pressure.isStanding() && reserve.holdsBack(ticket, size(), now);
    }

    private void admit(Ticket ticket, long now) {
        queue.serve(ticket);
        ticket.visit.started = true;
        ticket.visit.measuredUntil = now;
        grant(ticket, now);
    }

    private void grant(Ticket ticket, long now) {
        permits.add(ticket);
        ticket.heldSince = now;
        ticket.decide(State.HOLDING);
    }

    /** Another thread of the request may have written, or begun the response, since the ticket was queued. */
    private void shed(Ticket ticket, long now) {
        pressure.refused(now);
        if (ticket.sheddable && pressure.isStanding() && queue.isOwed(ticket)) {
            reserve.lost(ticket, size(), now);
        }
        dismiss(ticket, ticket.step.isSheddable() ? State.REFUSED : State.GONE);
    }

    private void dismiss(Ticket ticket, State decision) {
        queue.remove(ticket);
        queue.charge(ticket, -ticket.cost);
        ticket.decide(decision);
    }

    boolean isOfBurst(Ticket ticket) {
        lock.lock();
        try {
            return queue.size() > FEWEST_WAITERS
                    && !pressure.isStanding()
                    && burst.lendsTo(ticket.step.budget().request().arrivalNanos(), now());
        } finally {
            lock.unlock();
        }
    }

    /** False if no waiter may be shed. */
    boolean shedLast() {
        lock.lock();
        try {
            Ticket last = queue.lastSheddable();
            if (last != null) {
                shed(last, now());
            }
            return last != null;
        } finally {
            lock.unlock();
        }
    }

    private void giveUp(Ticket ticket, boolean timedOut) {
        lock.lock();
        try {
            if (ticket.state != State.WAITING) {
                return;
            }
            long now = now();
            if (timedOut) {
                pressure.refused(now);
                dismiss(ticket, State.GONE);
            } else {
                shed(ticket, now);
            }
            dispatch(now);
        } finally {
            lock.unlock();
        }
    }

    void release(Ticket ticket) {
        lock.lock();
        try {
            long now = now();
            if (ticket.state == State.WAITING) {
                dismiss(ticket, State.GONE);
            } else if (ticket.state == State.HOLDING) {
                ticket.state = State.GONE;
                permits.remove(ticket);
                learn(ticket, now);
            }
            dispatch(now);
        } finally {
            lock.unlock();
        }
    }

    private void learn(Ticket ticket, long now) {
        Visit visit = ticket.visit;
        long held = now - ticket.heldSince;
        queue.charge(ticket, held - ticket.cost);
        Budget budget = ticket.step.budget();
        boolean ranOut = ticket.step.remainingNanos() <= 0;
        if (ranOut && ticket.first && budget.isSetByCaller()) {
            // A caller chose that time, so it says only that the cost is no lower.
            usualCost.addAtLeast(held);
            visit.lane.cost.addAtLeast(held);
        } else {
            usualCost.add(held, ticket.first);
            visit.lane.cost.add(held, ticket.first);
        }
        visit.lane.addSpan(now - visit.measuredUntil, ticket.first, ranOut, budget, now);
        visit.measuredUntil = now;
    }
}
