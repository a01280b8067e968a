package io.github.deadline.internal.policy.outbound;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import java.net.URI;
import java.util.Map;

/** Turns the requests of one application's Spring clients into {@link Call}s. */
public record Outbound(BudgetRuntime runtime, Dependencies dependencies) {

    /** A request attribute: the service id that a load balancer replaced with an instance's address. */
    public static final String SERVICE_ID = Outbound.class.getName() + ".serviceId";

    /** A request attribute, with any value: a gateway is passing its caller's request on. */
    public static final String PROXIED = Outbound.class.getName() + ".proxied";

    public Call call(Budget budget, String method, URI uri, HeaderReader headers, Map<String, Object> attributes) {
        Dependency dependency =
                attributes.get(SERVICE_ID) instanceof String id ? dependencies.service(id) : dependencies.at(uri);
        Call call = attributes.containsKey(PROXIED)
                ? Call.proxied(budget, dependency, method)
                : Call.of(budget, dependency, method);
        return call.to(uri, headers);
    }
}
