package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;

/** A resource's permits, how many of them there are, and what its turns cost. Guarded by its gate's lock. */
final class Capacity {

    private static final long TIME_SLICE = 5 * Nanos.MILLISECOND;

    final Permits permits = new Permits();
    final Pressure pressure = new Pressure();
    final LearnedLimit limit;

    /** Stands in for a route that has not been measured yet. */
    private final Estimate usualCost = new Estimate();

    private final Reserve reserve = new Reserve(permits);
    private final Surge surge;
    private final Resource resource;
    private final FairQueue queue;
    private final Lanes lanes;
    private final int threads;
    private long fadedAt;

    Capacity(Resource resource, FairQueue queue, Lanes lanes, int threads, Clock clock) {
        long now = clock.nanoTime();
        this.resource = resource;
        this.queue = queue;
        this.lanes = lanes;
        this.threads = threads;
        this.surge = new Surge(permits, lanes, isHandlers() ? clock : null, now);
        this.limit = new LearnedLimit(threads, () -> !surge.areProcessorsFull(), now);
    }

    /** May be read without the lock. */
    int size() {
        return Math.min(knownSize(), limit.size());
    }

    int knownSize() {
        return Math.max(1, resource.size().getAsInt());
    }

    /** Whether a turn could have to wait. May be read without the lock. */
    boolean isLimited() {
        return size() != Resource.UNKNOWN || (isHandlers() && permits.occupying() >= mostOf(threads));
    }

    /** Notes that a request of {@code lane} asks for its first turn, and returns what that is expected to cost. */
    long asked(Lane lane, long now) {
        limit.asked(permits.load(), now);
        surge.asked(now);
        if (limit.isOn()) {
            surge.sampleProcessors(now);
        }
        double backlog = limit.isOn() ? 0 : surge.backlog(now);
        if (backlog > 0) {
            limit.stopGrowth(permits.load(), backlog, now);
        }
        if (queue.size() == 0) {
            lane.fade(now);
            fadedAt = permits.load() > 0 || usualCost.fade(now - fadedAt) ? now : fadedAt;
        }
        long cost = costOf(lane);
        if (limit.isOn() || queue.size() + overdraft() + lane.forecast.turns() >= Gate.FEWEST_WAITERS) {
            pressure.queued(now);
        }
        pressure.arrived(cost / size(), now);
        return cost;
    }

    long usualCostNanos() {
        return usualCost.nanos();
    }

    long costOf(Lane lane) {
        return Math.max(lane.cost.nanos() > 0 ? lane.costAt(knownSize()) : usualCost.nanos(), foreseen(lane));
    }

    /** How long before its deadline a request must be admitted. */
    long need(Lane lane, Budget budget, long now) {
        return Math.max(lane.need(now, budget), foreseen(lane));
    }

    /** While a backlog builds up, the turns that have ended say too little of the next. */
    private long foreseen(Lane lane) {
        return pressure.isStanding()
                ? 0
                : (long) (lane.baseline.nanos() * limit.stretchAt(Math.min(permits.load(), size())));
    }

    /** For a turn that does not wait for room under a learned limit. 0 with no such limit. */
    long turnNanosAtPresentLoad(Lane lane) {
        return (long) (lane.baseline.nanos() * limit.stretchAt(permits.load()));
    }

    /** How long the resource needs for its waiters, and for the turns that it has beyond its size. */
    long backlogNanos() {
        return (queue.work() + (long) (overdraft() * usualCost.nanos())) / size();
    }

    double overdraft() {
        return Math.max(0, permits.load() - size());
    }

    /** As much of a predicted wait as a request may be refused for. The first costs are often a cold start's. */
    long believed(long waitNanos) {
        // Under a learned limit a turn's time changes with that limit, so the costs lag behind.
        double trust = usualCost.confidence() * (limit.isOn() ? 0.6 : 1);
        return pressure.isStanding() ? waitNanos : (long) (waitNanos * trust);
    }

    /** A mean is only a guess at this request, so it gets the benefit of the doubt while others lose little by it. */
    long trusted(long need, long remaining) {
        return pressure.isStanding() ? need : Math.min(need, remaining / 2);
    }

    /** A learned limit is no wall, so a route that has had less than its share need not wait for another's turns. */
    boolean hasRoomFor(Ticket ticket) {
        int known = knownSize();
        double learned = limit.size();
        boolean modest = limit.isOn()
                && queue.isOwed(ticket)
                && ticket.visit.lane.holding * ticket.visit.lane.share() < learned / 2;
        // One route's backlog, such as slow uploads, may be far above the limit and take long to go.
        double room = modest ? 2 * learned + 2 + permits.loadOfRivalOf(ticket.visit.lane) : learned;
        if (isSlight(ticket)) {
            room = known;
        }
        return permits.hasRoomFor(ticket, Math.min(known, room), known);
    }

    /** Whether a turn is so much cheaper than those under way that a learned limit gains nothing by holding it. */
    boolean isSlight(Ticket ticket) {
        return limit.size() < knownSize() && permits.dwarf(ticket);
    }

    /** Whether a turn must wait although there is room, for the sake of other routes. */
    boolean holdsBack(Ticket ticket, long now) {
        // Only in a standing overload, where the queue is short enough to search.
        return (pressure.isStanding() && !isHandlers() && reserve.holdsBack(ticket, size(), now))
                || isStuck(ticket, now);
    }

    /** Whether the turn's route is stuck, and is kept from the last threads, or the last connections if it writes. */
    boolean isStuck(Ticket ticket, long now) {
        return (isHandlers() || !ticket.sheddable) && stuckFor(ticket.visit.lane, now) > 0;
    }

    /** For how long a route has held most of the threads or connections and finished nothing. Otherwise 0 or less. */
    long stuckFor(Lane lane, long now) {
        int all = isHandlers() ? threads : lanes.areSeveral() ? knownSize() : Resource.UNKNOWN;
        return all > 1 && lane.holding >= mostOf(all) ? lane.stalledFor(now) : 0;
    }

    private static int mostOf(int all) {
        return all - Math.max(1, all / 4);
    }

    /** A request has been refused, or has missed its deadline. */
    void lost(long now) {
        pressure.lost(usualCost.nanos(), now);
    }

    /** A waiter is being turned away, or has given up. */
    void shed(Ticket ticket, long now) {
        lost(now);
        if (ticket.sheddable && pressure.isStanding() && queue.isOwed(ticket)) {
            reserve.lost(ticket, size(), now);
        }
    }

    void grant(Ticket ticket, long now) {
        if (isHandlers()) {
            ticket.share = ticket.visit.lane.share();
            ticket.elsewhereBefore = ticket.request().timeSpent().elsewhereNanos();
        }
        ticket.beganFirst = ticket.visit.lane.baseline.begin();
        ticket.overdrawn = permits.load() >= size();
        permits.add(ticket, now);
        ticket.grantedAt = now;
        ticket.heldSince = now;
    }

    /** Takes a permit back, and learns from its turn. {@code pressed} says that requests are being lost elsewhere. */
    void release(Ticket ticket, Ending ending, boolean pressed, long now) {
        double load = permits.load();
        double meanLoad = permits.meanLoadOf(ticket, now);
        double leeway = permits.leeway();
        permits.remove(ticket, now);
        Lane lane = ticket.visit.lane;
        long held = now - ticket.heldSince;
        long used = isHandlers() ? Math.max(held / 50, held - ticket.elsewhereNanos()) : held;
        // While only the threads are scarce, a request's cost is the time for which it holds one.
        queue.charge(ticket, (limit.isOn() ? used : held) - ticket.cost);
        lane.ended(ending, held, threads, now);
        if (ending == Ending.SERVED) {
            ticket.visit.served = true;
            permits.served(ticket);
            surge.served(ticket, used);
            lane.addShare(used, held);
            lane.baseline.add(used, ticket.beganFirst, limit.stretchOf(meanLoad), now);
        }
        if (ending == Ending.SERVED || ending == Ending.CUT || resource.kind() == Resource.Kind.POOL) {
            learnCost(ticket, used, ending == Ending.CUT || ticket.ranOut(), now);
        }
        Ending judged = showsLoad(ticket, used, held) ? ending : Ending.UNMEASURED;
        long allowance = ticket.claim.allowance() - (held - used);
        Round.Turn turn = new Round.Turn(
                judged, used, lane.baseline.nanos(), allowance, ticket.loadBefore, meanLoad, load, leeway);
        boolean telling = limit.ended(turn, pressed || pressure.isStanding(), now);
        if (telling && limit.isOn() && !ticket.isInTime(ending, now)) {
            lost(now);
        }
    }

    /**
     * A request that spends nearly all of its time elsewhere says little of this resource. Nor does a turn that fits in
     * one of the scheduler's slices, which is quick however busy the processors are with longer ones.
     */
    private boolean showsLoad(Ticket ticket, long used, long held) {
        return used >= held / 10 && (used >= TIME_SLICE || !permits.dwarf(ticket));
    }

    private void learnCost(Ticket ticket, long used, boolean ranOut, long now) {
        Visit visit = ticket.visit;
        Budget budget = ticket.claim.budget();
        if (ranOut && ticket.first && budget.isSetByCaller()) {
            // A caller chose that time, so it says only that the cost is no lower.
            usualCost.addAtLeast(used);
            visit.lane.cost.addAtLeast(used);
        } else {
            usualCost.add(used, ticket.first);
            visit.lane.cost.add(used, ticket.first);
        }
        if (ticket.nests && !ticket.first) {
            visit.lane.laterWait.add(ticket.heldSince - ticket.grantedAt, true);
        }
        fadedAt = now;
        visit.lane.addSpan(now - visit.measuredUntil, ticket.first, ranOut, budget, now);
        visit.measuredUntil = now;
    }

    private boolean isHandlers() {
        return resource.kind() == Resource.Kind.HANDLERS;
    }
}
