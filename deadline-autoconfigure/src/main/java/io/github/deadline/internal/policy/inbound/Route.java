package io.github.deadline.internal.policy.inbound;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Protection;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.InboundProperties;
import io.github.deadline.properties.RouteProperties;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force for a request: a configured route's, with the server's where it has none.
 *
 * @param name null unless the route was configured, as is the pattern
 * @param arrival the check that a request must pass before any work
 */
record Route(
        @Nullable String name,
        @Nullable String pattern,
        long defaultNanos,
        long capNanos,
        StepRules arrival,
        Protection protection,
        int weight,
        boolean exempt) {

    private static final StepRules ARRIVAL = StepRules.of(Phase.ARRIVAL);

    static final Route EXEMPT =
            new Route(null, null, Nanos.UNLIMITED, Nanos.UNLIMITED, ARRIVAL, Protection.GUESSED, 1, true);

    static Route of(InboundProperties server) {
        return new Route(
                null,
                null,
                Nanos.of(server.defaultBudget()),
                Nanos.of(server.maxBudget()),
                ARRIVAL,
                Protection.GUESSED,
                1,
                false);
    }

    static Route of(RouteProperties route, InboundProperties server) {
        Route shared = route.exempt() ? EXEMPT : of(server);
        Duration budget = route.budget();
        return new Route(
                route.name(),
                route.pattern(),
                budget != null ? Nanos.of(budget) : shared.defaultNanos,
                budget != null ? Nanos.of(budget) : shared.capNanos,
                route.minBudget() != null ? ARRIVAL.withMin(Nanos.of(route.minBudget())) : ARRIVAL,
                Protection.of(route.protectedRoute()),
                route.weight(),
                route.exempt());
    }

    /** What the route makes of a caller's budget. No budget stays none. */
    long cap(long askedNanos) {
        return askedNanos == Nanos.UNLIMITED ? askedNanos : Math.min(askedNanos, capNanos);
    }
}
