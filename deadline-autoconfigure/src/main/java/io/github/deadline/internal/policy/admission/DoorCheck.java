package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.budget.Budget;

/** Judges a request that cannot be shed once its handler has begun, by what it would find at one resource. */
record DoorCheck(Capacity capacity, FairQueue queue) {

    /** Call it under the gate's lock. {@code threadsAreTaken} says that no more requests should wait here. */
    boolean admits(Lane lane, Budget budget, boolean threadsAreTaken, long now) {
        capacity.pressure.settle(now);
        capacity.limit.asked(capacity.permits.load(), now);
        if (queue.size() == 0) {
            lane.fade(now);
        }
        long remaining = budget.remainingAt(now);
        boolean stuck = capacity.stuckFor(lane, now) > (threadsAreTaken ? 0 : remaining);
        if (!stuck && hasRoomFor(lane, budget, threadsAreTaken, now)) {
            return true;
        }
        capacity.pressure.arrived(lane.cost.nanos() / capacity.size(), now);
        capacity.lost(now);
        capacity.limit.bound(now);
        return false;
    }

    /** Turns that skip the queue wait inside the resource, where a learned limit has already left room for some. */
    private int inHand() {
        boolean inside = queue.size() == 0 && capacity.overdraft() > 0;
        return inside && capacity.limit.isOn() && capacity.pressure.isStanding() ? 1 : Gate.FEWEST_WAITERS;
    }

    private boolean hasRoomFor(Lane lane, Budget budget, boolean threadsAreTaken, long now) {
        Forecast forecast = lane.forecast;
        if (queue.size() + capacity.overdraft() + forecast.turns() < inHand() || queue.isOwed(lane)) {
            return true;
        }
        if (threadsAreTaken || (queue.size() == 0 && capacity.turnNanosAtPresentLoad(lane) > budget.remainingAt(now))) {
            return false;
        }
        long foreseen = (long) (forecast.turns() * lane.cost.nanos() / capacity.size()) - forecast.leadNanos();
        // A backlog will have shrunk by the time that it arrives, unless other routes keep it up.
        boolean rivals = queue.size() > lane.waiting;
        long wait = capacity.backlogNanos() + (rivals ? Math.max(0, foreseen) : foreseen);
        if (wait <= Gate.SHORT_QUEUE) {
            return true;
        }
        long left = budget.remainingAt(now) - forecast.leadNanos();
        boolean surplus = capacity.pressure.isStanding() && !budget.request().isResumed();
        return !surplus && capacity.believed(wait) <= left - capacity.trusted(capacity.need(lane, budget, now), left);
    }
}
