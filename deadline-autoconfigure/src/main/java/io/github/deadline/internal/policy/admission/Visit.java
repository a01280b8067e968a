package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.VisitLog;
import org.jspecify.annotations.Nullable;

/** One request's dealings with one resource, over all its turns. Guarded by its gate's lock. */
final class Visit implements VisitLog {

    final Gate gate;
    final Lane lane;
    final @Nullable Visit previous;

    /** Whether the request has been admitted, after which it never queues at this gate again. */
    boolean started;

    /** Whether a turn of it has been served. */
    volatile boolean served;

    int permits;
    int waiting;

    /** Up to when the request's time has been added to its lane's span. */
    long measuredUntil;

    /** When it passed the door, while it is in its lane's forecast. */
    volatile @Nullable Long expectedSince;

    /** Its turn, at a gate that it passes only once. */
    volatile @Nullable Ticket ticket;

    private Visit(Gate gate, Lane lane, @Nullable Visit previous) {
        this.gate = gate;
        this.lane = lane;
        this.previous = previous;
    }

    static @Nullable Visit latest(RequestState request) {
        return (Visit) request.visits();
    }

    static @Nullable Visit find(RequestState request, Gate gate) {
        Visit visit = latest(request);
        while (visit != null && !visit.gate.equals(gate)) {
            visit = visit.previous;
        }
        return visit;
    }

    static Visit begin(RequestState request, Gate gate, Lane lane) {
        // Another gate may be adding a visit of the same request, under a lock of its own.
        synchronized (request) {
            Visit visit = new Visit(gate, lane, latest(request));
            request.visits(visit);
            return visit;
        }
    }

    /** Reads the counts of other gates without their locks, so it may be a moment out of date. */
    boolean hasTurnElsewhere(RequestState request) {
        for (Visit other = latest(request); other != null; other = other.previous) {
            if (!other.equals(this) && other.permits + other.waiting > 0) {
                return true;
            }
        }
        return false;
    }

    /** Takes the request out of its lane's forecast, if it is in it. */
    void settle(boolean came, long now) {
        Long since = expectedSince;
        if (since != null) {
            expectedSince = null;
            lane.forecast.settle(now - since, came);
        }
    }
}
