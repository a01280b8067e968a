package io.github.deadline.internal.policy.inbound;

import io.github.deadline.properties.InboundProperties;
import java.util.Objects;
import java.util.function.Predicate;

/** Finds a request's {@link Route}. */
final class Routes {

    private final RouteTable<Route> configured = new RouteTable<>("deadline.server.routes");
    private final Route fallback;
    private final Predicate<String> exemptPaths;

    Routes(InboundProperties properties, Predicate<String> exemptPaths) {
        properties
                .routes()
                .forEach(route -> configured.add(route.pattern(), route.methods(), Route.of(route, properties)));
        this.fallback = Route.of(properties);
        this.exemptPaths = exemptPaths;
    }

    Route match(String method, String path) {
        return exemptPaths.test(path)
                ? Route.EXEMPT
                : Objects.requireNonNullElse(configured.match(method, path), fallback);
    }
}
