package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.WarmClients;
import io.github.deadline.internal.budget.WarmUp;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;

/** Gives a {@link WarmUp} to each request whose budget is a configured one. A caller's deadline cannot be moved. */
final class WarmUps {

    private final Clock clock;
    private final WarmClients clients = new WarmClients();

    /** The latest rise in the number of loaded classes that an arriving request has noticed. */
    private volatile Rise rise;

    private record Rise(long from, long to, long noticedAt) {}

    WarmUps(Clock clock) {
        long classes = clock.loadedClasses();
        this.clock = clock;
        this.rise = new Rise(classes, classes, clock.nanoTime());
    }

    /** {@code askedNanos} is the caller's budget, if it sent one. */
    void begin(RequestState request, long budgetNanos, long askedNanos, long now) {
        if (budgetNanos >= askedNanos) {
            return;
        }
        long classes = clock.loadedClasses();
        Rise latest = rise;
        if (classes > latest.to) {
            // Requests that have queued together are noticed one after another, and all of them lost that time.
            latest = new Rise(overlaps(latest, request) ? latest.from : latest.to, classes, now);
            rise = latest;
        }
        WarmUp warmUp = new WarmUp(
                budgetNanos, Nanos.plus(askedNanos, -budgetNanos), classes, now - request.arrivalNanos(), clients);
        if (overlaps(latest, request)) {
            warmUp.queuedWhileLoading(latest.to - latest.from);
        }
        request.allow(warmUp);
    }

    private static boolean overlaps(Rise rise, RequestState request) {
        return rise.noticedAt - request.arrivalNanos() >= 0;
    }
}
