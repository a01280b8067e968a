package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Ticket.Claim;
import io.github.deadline.internal.policy.admission.Ticket.State;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Admission to one scarce resource. Its size is known, as a pool's is, or {@linkplain LearnedLimit learned}, or both.
 *
 * <p>Only the first turn of a request that has not written queues here. A safe request may be shed from the queue; one
 * that writes only {@linkplain #checkAtDoor before its handler}. Later turns take a permit even when none is free,
 * which holds new requests back until started ones are done. Work with no deadline goes straight to the resource, where
 * about one request for each permit can be ahead of it. So neither side starves the other.
 */
public final class Gate {

    /** In a standing overload the queue holds this much work for each permit: enough to ride out a lull. */
    static final long SHORT_QUEUE = 50 * MILLISECOND;

    /** No estimate shortens the queue below this, since even the slowest resource needs a few in hand. */
    static final int FEWEST_WAITERS = 4;

    final Resource resource;

    /** Not a monitor, which would pin a virtual thread. */
    private final Lock lock = new ReentrantLock();

    private final Admission admission;
    private final Clock clock;
    private final FairQueue queue = new FairQueue();
    private final Lanes lanes = new Lanes();
    private final Capacity capacity;
    private final ThreadLoan loan;
    private final DoorCheck door;
    private volatile boolean hasSafeWriters;
    private volatile Runnable onRefusalAtDoor = () -> {};

    Gate(Admission admission, Resource resource) {
        this.admission = admission;
        this.clock = admission.clock();
        this.resource = resource;
        this.capacity = new Capacity(resource, queue, lanes, admission.threads(), clock);
        this.loan = new ThreadLoan(admission, this);
        this.door = new DoorCheck(capacity, queue);
    }

    /**
     * Asks for a turn at a pool, without blocking.
     *
     * @param maxWaitNanos the pool's own timeout, after which the borrow is let through for the pool to fail it
     * @return null if the borrow is none of the gate's business
     */
    public @Nullable Ticket enter(Step step, long maxWaitNanos) {
        Budget budget = step.budget();
        return budget.isEnforced()
                ? enter(new Claim(budget, step, false, allowance(budget, step.startNanos()), maxWaitNanos))
                : null;
    }

    /** For a resource whose use begins after the wait here. A write is only counted, and a job not even that. */
    public @Nullable Ticket enter(Budget budget, StepRules rules) {
        if (!budget.isEnforced() || !budget.isOfRunningRequest()) {
            return null;
        }
        boolean mayWait = capacity.isLimited() && rules.cut() != StepRules.Cut.SENT_WRITE;
        long allowance = Math.min(Nanos.share(allowance(budget, now()), rules.share()), rules.timeoutNanos());
        return enter(new Claim(budget, mayWait ? budget.beginAnyway(rules) : null, true, allowance, Nanos.UNLIMITED));
    }

    /** The container's queue is left out, since it goes when the overload is shed. */
    private static long allowance(Budget budget, long now) {
        return Nanos.plus(budget.remainingAt(now), budget.request().containerWaitNanos());
    }

    private @Nullable Ticket enter(Claim claim) {
        RequestState request = claim.budget().request();
        String key = Lanes.keyOf(request);
        boolean takesTurns = claim.step() != null && claim.step().takesTurns();
        boolean written = request.writes().arePossible();
        boolean counted =
                takesTurns || claim.ownsStep() || (written && claim.budget().isOfRunningRequest());
        Ticket ticket;
        lock.lock();
        try {
            Visit visit = Visit.find(request, this);
            if (visit != null && visit.started) {
                return resume(new Ticket(claim, visit, 0, now()));
            }
            if (!counted) {
                return null;
            }
            visit = visit != null ? visit : Visit.begin(request, this, lanes.obtain(key));
            visit.lane.writesFirst = written;
            if (written && request.isSafe()) {
                hasSafeWriters = true;
            }
            ticket = start(claim, visit, takesTurns);
        } finally {
            lock.unlock();
        }
        if (ticket.isWaiting()) {
            admission.limitWaiters(ticket);
        }
        return ticket;
    }

    /** Whether a request may go on with no turn, by its route's {@link FastTrack}. */
    boolean wavesThrough(RequestState request) {
        Lane lane = capacity.isLimited() ? null : lanes.find(Lanes.keyOf(request));
        return lane != null && lane.fastTrack.takePass();
    }

    /** Turns that wait here, and so are unknown to the resource. */
    public int waiting() {
        return queue.size();
    }

    /** Whether a new turn would have to wait. */
    public boolean isFull() {
        return capacity.permits.occupying() >= capacity.size();
    }

    /** Reports the requests that are turned away before they get here. */
    public void onRefusalAtDoor(Runnable report) {
        onRefusalAtDoor = report;
    }

    Capacity capacity() {
        return capacity;
    }

    long now() {
        return clock.nanoTime();
    }

    private Ticket resume(Ticket ticket) {
        boolean nested = ticket.visit.permits > 0 && resource.kind() == Resource.Kind.POOL;
        ticket.visit.lane.nests |= nested;
        if (nested
                && capacity.permits.wouldDeadlock(ticket, capacity.knownSize())
                && ticket.step().isStoppable()) {
            ticket.decide(State.REFUSED);
        } else {
            grant(ticket, ticket.askedAt);
        }
        return ticket;
    }

    private Ticket start(Claim claim, Visit visit, boolean takesTurns) {
        long now = now();
        visit.settle(true, now);
        // A route's cost is that of a whole request, so turns that wait side by side are charged once.
        Ticket ticket = new Ticket(claim, visit, visit.waiting > 0 ? 0 : capacity.asked(visit.lane, now), now);
        queue.place(ticket);
        if (claim.ownsStep() && capacity.permits.load() >= FEWEST_WAITERS) {
            dropLost();
        }
        boolean free = (queue.size() == 0 || capacity.isSlight(ticket)) && capacity.hasRoomFor(ticket);
        if (!takesTurns || (free && !capacity.holdsBack(ticket, now))) {
            admit(ticket, now);
        } else {
            enqueue(ticket, now);
        }
        return ticket;
    }

    private void enqueue(Ticket ticket, long now) {
        long remaining = ticket.sheddable
                ? ticket.step().remainingNanos()
                : ticket.step().turnRemainingNanos();
        long need = ticket.sheddable ? capacity.need(ticket.visit.lane, ticket.claim.budget(), now) : 0;
        ticket.need = capacity.trusted(need, remaining);
        if (queue.size() < FEWEST_WAITERS) {
            loan.restart(now);
        }
        if (capacity.permits.load() >= capacity.limit.size()) {
            capacity.limit.bound(now);
        }
        queue.add(ticket);
        if (remaining - ticket.need <= 0) {
            shed(ticket, now);
        } else {
            arm(ticket, remaining - ticket.need, now);
        }
        dropLost();
        dispatch(now);
        Ticket last;
        while (queue.size() > FEWEST_WAITERS && (last = queue.lastSheddable()) != null && isTooFarBack(last)) {
            shed(capacity.pressure.isStanding() ? queue.staleOr(last, now - SHORT_QUEUE) : last, now);
            // The waiter at the front may have gone, and with it what kept the next one back.
            dispatch(now);
        }
    }

    private void arm(Ticket ticket, long patience, long now) {
        long own = Nanos.plus(ticket.claim.maxWaitNanos(), ticket.askedAt - now);
        ticket.alarm = clock.arm(now + Nanos.saturate(Math.min(patience, own)), () -> giveUp(ticket, own < patience));
    }

    private void dropLost() {
        Ticket lost = capacity.permits.findLost();
        if (lost != null) {
            lost.state = State.GONE;
            capacity.permits.remove(lost, now());
        }
    }

    /** Turns a request that writes away if its route uses this resource, and a safe one would be shed in its place. */
    void checkAtDoor(Budget budget, boolean threadsAreTaken) {
        RequestState request = budget.request();
        if ((request.isSafe() && !hasSafeWriters) || !capacity.isLimited()) {
            return;
        }
        String key = Lanes.keyOf(request);
        lock.lock();
        try {
            long now = now();
            Lane lane = lanes.find(key);
            if (lane == null || (request.isSafe() && !lane.writesFirst)) {
                return;
            }
            if (door.admits(lane, budget, threadsAreTaken && !lendsThreadTo(request, now), now)) {
                lane.forecast.expect();
                Visit known = Visit.find(request, this);
                (known != null ? known : Visit.begin(request, this, lane)).expectedSince = now;
                return;
            }
        } finally {
            lock.unlock();
        }
        onRefusalAtDoor.run();
        throw admission.refuseAtDoor(resource, budget);
    }

    DeadlineExceededException refusal(Step step) {
        admission.refused(resource, step.budget().request());
        return step.remainingNanos() > 0 ? step.refused() : step.expired(null);
    }

    private boolean isTooFarBack(Ticket last) {
        long wait = (queue.work() - last.cost) / capacity.size();
        boolean surplus = capacity.pressure.isStanding() && wait > SHORT_QUEUE && !queue.isOwed(last);
        return surplus || capacity.believed(wait) > last.step().remainingNanos() - last.need;
    }

    private void dispatch(long now) {
        while (queue.size() > 0) {
            Ticket next = queue.first(waiter -> capacity.holdsBack(waiter, now));
            if (next == null || !capacity.hasRoomFor(next)) {
                return;
            }
            queue.remove(next);
            admit(next, now);
        }
    }

    private void admit(Ticket ticket, long now) {
        queue.serve(ticket);
        ticket.visit.started = true;
        ticket.visit.measuredUntil = now;
        grant(ticket, now);
    }

    private void grant(Ticket ticket, long now) {
        capacity.grant(ticket, now);
        ticket.decide(State.HOLDING);
    }

    /** Another thread of the request may have written, or begun the response, since the ticket was queued. */
    private void shed(Ticket ticket, long now) {
        capacity.shed(ticket, now);
        dismiss(ticket, ticket.step().isSheddable() ? State.REFUSED : State.GONE);
    }

    private void dismiss(Ticket ticket, State decision) {
        queue.remove(ticket);
        queue.charge(ticket, -ticket.cost);
        ticket.decide(decision);
    }

    private boolean lendsThreadTo(RequestState request, long now) {
        return admission.lendsThreads(now)
                && queue.size() > FEWEST_WAITERS
                && !capacity.pressure.isStanding()
                && loan.lendsTo(request, now);
    }

    boolean lendsThreadTo(Ticket ticket) {
        return locked(() -> lendsThreadTo(ticket.request(), now()));
    }

    /** Answers a question about the lane of {@code request}'s route. False if it has never been here. */
    boolean test(RequestState request, BiPredicate<Lane, FairQueue> question) {
        String key = Lanes.keyOf(request);
        return locked(() -> {
            Lane lane = lanes.find(key);
            return lane != null && question.test(lane, queue);
        });
    }

    /** False if no waiter may be shed. */
    boolean shedLast() {
        return locked(() -> {
            Ticket last = queue.lastSheddable();
            if (last != null) {
                shed(last, now());
            }
            return last != null;
        });
    }

    private void giveUp(Ticket ticket, boolean timedOut) {
        change(() -> {
            long now = now();
            if (ticket.state != State.WAITING) {
                return;
            }
            if (timedOut) {
                capacity.lost(now);
                dismiss(ticket, State.GONE);
            } else if (ticket.sheddable || !capacity.isStuck(ticket, now)) {
                shed(ticket, now);
            } else if (ticket.step().remainingNanos() > 0) {
                // Letting it through would give its route the connections that are kept from it.
                arm(ticket, Math.min(ticket.step().remainingNanos(), 10 * SHORT_QUEUE), now);
            } else {
                dismiss(ticket, State.REFUSED);
            }
            dispatch(now);
        });
    }

    void release(Ticket ticket, Ending ending) {
        lock.lock();
        try {
            long now = now();
            if (ticket.state == State.WAITING) {
                dismiss(ticket, State.GONE);
            } else if (ticket.state == State.HOLDING) {
                ticket.state = State.GONE;
                capacity.release(ticket, ending, admission.isContainerOverloaded(now), now);
                if (ending == Ending.SERVED) {
                    loan.served(now);
                }
            }
            dispatch(now);
        } finally {
            lock.unlock();
        }
    }

    /** Runs {@code action} under the lock. */
    void change(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    boolean locked(BooleanSupplier question) {
        lock.lock();
        try {
            return question.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }
}
