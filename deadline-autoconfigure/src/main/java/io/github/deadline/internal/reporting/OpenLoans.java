package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.RequestState;
import java.util.LinkedHashMap;
import java.util.Map;

/** Who holds a pool's connections now. A loan is counted in the figures only when it ends, and a leak never does. */
final class OpenLoans {

    /** A pool can take a leaked connection back unheard, so its loan would stay here for ever. */
    private static final int MOST_KEPT = 1_000;

    /** The oldest first. {@link RequestState} compares by identity. */
    private final Map<RequestState, Integer> holders = new LinkedHashMap<>();

    synchronized void lent(RequestState request) {
        holders.merge(request, 1, Integer::sum);
        if (holders.size() > MOST_KEPT) {
            holders.remove(holders.keySet().iterator().next());
        }
    }

    synchronized void returned(RequestState request) {
        holders.computeIfPresent(request, (holder, loans) -> loans > 1 ? loans - 1 : null);
    }

    /** Connections by route, of the requests that have {@code finished} with all their tasks, or of the others. */
    synchronized Counts heldBy(boolean finished) {
        Counts routes = new Counts();
        holders.forEach((request, loans) -> {
            if ((request.isFinished() && !request.handler().hasTasks()) == finished) {
                routes.add(request.route(), loans);
            }
        });
        return routes;
    }
}
