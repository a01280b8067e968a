package io.github.deadline.internal.policy.admission;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Delay;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.StepRules;
import org.jspecify.annotations.Nullable;

/**
 * Admission to the handlers, in the last moment at which any request can be turned away, which is also the first at
 * which its route is known. It looks at the container's queue, at the resources that a route which writes is going to
 * need, and at the application's own code.
 */
public final class Door implements Events {

    private static final StepRules WAIT = StepRules.of(Phase.ARRIVAL);

    private final Admission admission;
    private final Gate handlers;
    private final ContainerQueue container;
    private final Resource threads;

    Door(Admission admission, Gate handlers, ContainerQueue container, Resource threads) {
        this.admission = admission;
        this.handlers = handlers;
        this.container = container;
        this.threads = threads;
    }

    /**
     * Asks for a request's turn, without blocking. If that {@linkplain Ticket#isWaiting() waits}, wait for it. Then
     * call {@link #pass}. The turn ends with the request.
     *
     * @return null if the request is none of the door's business
     * @throws DeadlineExceededException if it is turned away at once
     */
    public @Nullable Ticket enter(Budget budget) {
        RequestState request = budget.request();
        if (!budget.isEnforced() || request.writes().arePossible() || Visit.find(request, handlers) != null) {
            return null;
        }
        request.handler().waitAtDoor();
        boolean queued = request.containerWaitNanos() > ContainerQueue.SHORT;
        if (queued) {
            checkContainerQueue(budget);
        }
        admission.checkAtDoor(budget);
        Ticket ticket = !queued && handlers.wavesThrough(request) ? null : handlers.enter(budget, WAIT);
        if (ticket == null) {
            request.handler().begin(true);
        } else {
            ticket.visit.ticket = ticket;
            Delay ahead = ticket.visit.lane.slowest;
            if (ahead != null) {
                request.timeSpent().queuesBehind(ahead);
            }
        }
        if (request.isFinished()) {
            // Another thread has ended it meanwhile, and may not have seen this turn.
            requestFinished(budget, CALLER_LEFT);
        }
        return ticket;
    }

    /**
     * Lets the handler begin, once its {@code ticket} has been decided.
     *
     * @throws DeadlineExceededException if it was turned away
     */
    public void pass(Ticket ticket) {
        ticket.confirm();
        Budget budget = ticket.claim.budget();
        // A stream is free of its deadline, and may last for hours.
        ticket.acquired(() -> !budget.isEnforced());
        budget.request().handler().begin(true);
    }

    /** The request goes on without a thread of the container's. */
    public void leavesThread(Budget budget) {
        Visit visit = Visit.find(budget.request(), handlers);
        Ticket ticket = visit == null ? null : visit.ticket;
        if (ticket != null) {
            handlers.change(() -> handlers.capacity().permits.vacate(ticket));
        }
    }

    @Override
    public void requestFinished(Budget budget, int status) {
        RequestState request = budget.request();
        admission.ended(budget);
        for (Visit visit = Visit.latest(request); visit != null; visit = visit.previous) {
            Visit ended = visit;
            if (visit.expectedSince != null) {
                visit.gate.change(() -> ended.settle(false, ended.gate.now()));
            }
            Ticket ticket = visit.ticket;
            if (ticket != null) {
                noteSlowest(request, visit.lane);
                ticket.release(endingOf(request, status));
            }
        }
    }

    /** A request that is turned away has nothing of its own to show, so reports borrow from those that got in. */
    private void noteSlowest(RequestState request, Lane lane) {
        if (request.isAbandoned()
                || request.setbacks().isLate()
                || handlers.capacity().isLimited()) {
            Delay longest = request.longestDelay();
            if (longest.phase() != Phase.ARRIVAL && !isTurnedAway(request)) {
                lane.slowest = longest;
            }
        } else if (lane.slowest != null) {
            lane.slowest = null;
        }
    }

    private static boolean isTurnedAway(RequestState request) {
        DeadlineExceededException expiry = request.lastExpiry();
        return expiry != null && expiry.isRefusal();
    }

    private static Ending endingOf(RequestState request, int status) {
        DeadlineExceededException expiry = request.lastExpiry();
        if (request.isAbandoned() && (expiry == null || !expiry.isRefusal())) {
            return Ending.CUT;
        }
        return status < 400 && expiry == null ? Ending.SERVED : Ending.UNMEASURED;
    }

    private void checkContainerQueue(Budget budget) {
        RequestState request = budget.request();
        long now = handlers.now();
        long waited = request.containerWaitNanos();
        long remaining = budget.remainingAt(now);
        boolean standing = container.isStanding(now);
        boolean hopeless = handlers.test(request, (lane, queue) -> {
            long need = lane.need(now, budget);
            return remaining < (standing ? need : need / 2) && need < remaining + waited;
        });
        container.waitedLong(now - waited, hopeless || waited > 3 * remaining, now);
        boolean surplus = container.isStanding(now)
                && !request.isResumed()
                && handlers.test(request, (lane, queue) -> !queue.isOwed(lane));
        if (hopeless || surplus) {
            throw admission.refuseAtDoor(threads, budget);
        }
    }
}
