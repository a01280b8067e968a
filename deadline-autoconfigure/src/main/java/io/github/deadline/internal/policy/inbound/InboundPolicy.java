package io.github.deadline.internal.policy.inbound;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.inbound.CallerHeaders.Terms;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.InboundProperties;
import java.time.InstantSource;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out each inbound request's budget from its route and its caller's headers. Both web stacks share it. */
public final class InboundPolicy {

    private final BudgetRuntime runtime;
    private final Routes routes;
    private final CallerHeaders headers;
    private final StackSampler sampler;
    private final WarmUps warmUps;
    private final RouteNames names = new RouteNames();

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
        this.sampler = new StackSampler(runtime.clock());
        this.warmUps = new WarmUps(runtime.clock());
        this.routes = new Routes(properties, exemptPaths);
        this.headers = new CallerHeaders(properties, runtime, wallClock, peerHidden);
    }

    /** Names the route of a request that is turned away before it has a handler. */
    public InboundPolicy naming(HandlerPatterns patterns) {
        names.expectFrom(patterns);
        return this;
    }

    public Clock clock() {
        return runtime.clock();
    }

    /** {@code arrivalNanos} is when the server took the request, on the runtime's clock, if that was earlier. */
    public InboundRequest open(HttpCall call, @Nullable Long arrivalNanos) {
        long now = runtime.clock().nanoTime();
        long queued = arrivalNanos == null ? 0 : now - arrivalNanos;
        String method = call.method();
        Route route = routes.match(method, call.path());
        Terms terms = route.exempt() ? Terms.none(queued) : headers.read(call, queued);
        RequestState request = new RequestState(
                runtime, new CallOrigin(call, method, route, terms, names, queued), now - terms.queuedNanos());
        request.handler().waitAtDoor();
        if (terms.queuedNanos() > 0) {
            request.timeSpent().add(Phase.ARRIVAL, null, terms.queuedNanos());
        }
        long asked = route.cap(terms.enforcedNanos());
        long enforced = asked != Nanos.UNLIMITED || terms.finish() ? asked : route.defaultNanos();
        warmUps.begin(request, enforced, Math.min(terms.enforcedNanos(), terms.advisoryNanos()), now);
        Budget budget = Budget.ofRequest(request, enforced, route.cap(terms.advisoryNanos()));
        return new InboundRequest(call, route, sampler, budget, asked != Nanos.UNLIMITED && !request.isSafe());
    }
}
