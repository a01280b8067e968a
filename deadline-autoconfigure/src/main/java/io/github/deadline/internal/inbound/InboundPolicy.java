package io.github.deadline.internal.inbound;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.inbound.CallerHeaders.Terms;
import io.github.deadline.properties.InboundProperties;
import java.time.InstantSource;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out each inbound request's budget from its route and its caller's headers. Both web stacks share it. */
public final class InboundPolicy {

    private final BudgetRuntime runtime;
    private final Routes routes;
    private final CallerHeaders headers;

    /**
     * @param exemptPaths get no deadline, whatever the routes say
     * @param peerHidden whether the server passes off a forwarded address as the peer's, whoever wrote it
     */
    public InboundPolicy(
            InboundProperties properties,
            BudgetRuntime runtime,
            Predicate<String> exemptPaths,
            InstantSource wallClock,
            boolean peerHidden) {
        this.runtime = runtime;
        this.routes = new Routes(properties, exemptPaths);
        this.headers = new CallerHeaders(properties, runtime, wallClock, peerHidden);
    }

    /** {@code arrivalNanos} is when the server took the request, on the runtime's clock, if that was earlier. */
    public InboundRequest open(HttpCall call, @Nullable Long arrivalNanos) {
        long now = runtime.clock().nanoTime();
        long queued = arrivalNanos == null ? 0 : now - arrivalNanos;
        Route route = routes.match(call.method(), call.path());
        Terms terms = route.exempt() ? Terms.none(queued) : headers.read(call, queued);
        InboundRequest inbound = new InboundRequest(runtime, call, route, terms, now - terms.queuedNanos());
        if (terms.queuedNanos() > 0) {
            inbound.budget().request().timeSpent().add(Phase.ARRIVAL, null, terms.queuedNanos());
        }
        return inbound;
    }
}
