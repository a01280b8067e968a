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

    private final CombiningLock lock = new CombiningLock();

    void lent(RequestState request) {
        lock.change(() -> {
            holders.merge(request, 1, Integer::sum);
            if (holders.size() > MOST_KEPT) {
                holders.remove(holders.keySet().iterator().next());
            }
        });
    }

    void returned(RequestState request) {
        lock.change(() -> holders.computeIfPresent(request, (holder, loans) -> loans > 1 ? loans - 1 : null));
    }

    void clear() {
        lock.change(holders::clear);
    }

    /** Connections by route, of the requests that still run or have tasks that do. */
    Counts running() {
        return lock.read(this::countRunning);
    }

    /** Those of the others, as far as {@code active} connections leave room. The pool has reclaimed the oldest. */
    Counts leaked(int active) {
        return lock.read(() -> countLeaked(active));
    }

    private Counts countRunning() {
        Counts routes = new Counts();
        holders.forEach((request, loans) -> {
            if (!hasEnded(request)) {
                routes.add(request.route(), loans);
            }
        });
        return routes;
    }

    private Counts countLeaked(int active) {
        int reclaimed = Math.max(
                0, holders.values().stream().mapToInt(Integer::intValue).sum() - active);
        Counts routes = new Counts();
        for (Map.Entry<RequestState, Integer> holder : holders.entrySet()) {
            if (hasEnded(holder.getKey())) {
                int gone = Math.min(reclaimed, holder.getValue());
                reclaimed -= gone;
                if (gone < holder.getValue()) {
                    routes.add(holder.getKey().route(), holder.getValue() - gone);
                }
            }
        }
        return routes;
    }

    private static boolean hasEnded(RequestState request) {
        return request.isFinished() && !request.handler().hasTasks();
    }
}
