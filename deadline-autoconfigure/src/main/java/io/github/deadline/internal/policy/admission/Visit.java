package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.VisitLog;
import org.jspecify.annotations.Nullable;

/** One request's dealings with one pool, over all its borrows. Guarded by its gate's lock. */
final class Visit implements VisitLog {

    final Lane lane;

    /** Whether the request has been admitted, after which it never queues at this gate again. */
    boolean started;

    int permits;

    /** Up to when the request's time has been added to its lane's span. */
    long measuredUntil;

    private final Gate gate;
    private final @Nullable Visit previous;

    private Visit(Gate gate, Lane lane, @Nullable Visit previous) {
        this.gate = gate;
        this.lane = lane;
        this.previous = previous;
    }

    static @Nullable Visit find(RequestState request, Gate gate) {
        Visit visit = (Visit) request.visits();
        while (visit != null && !visit.gate.equals(gate)) {
            visit = visit.previous;
        }
        return visit;
    }

    /** A race with another pool's gate can lose a visit, which only makes the next borrow count as a first one. */
    static Visit begin(RequestState request, Gate gate, Lane lane) {
        Visit visit = new Visit(gate, lane, (Visit) request.visits());
        request.visits(visit);
        return visit;
    }
}
