package io.github.deadline.properties;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code deadline.server}.
 *
 * @param defaultBudget Budget for requests that bring no deadline.
 * @param maxBudget Most that a caller may ask for.
 * @param trust Whose deadline headers count.
 * @param headers Which deadline headers are read.
 * @param routes Settings by path. The first match wins, and actuator paths are exempt.
 */
public record InboundProperties(
        @Nullable Duration defaultBudget,
        @Nullable Duration maxBudget,
        @DefaultValue("internal") Trust trust,
        @DefaultValue @NestedConfigurationProperty HeaderProperties headers,
        @DefaultValue List<RouteProperties> routes) {

    public InboundProperties {
        Require.positive("default-budget", defaultBudget);
        Require.positive("max-budget", maxBudget);
    }

    public boolean hasProtectedRoute() {
        return routes.stream().anyMatch(RouteProperties::protectedRoute);
    }

    /** Whose deadline headers count. A caller who is believed chooses where a request stops. */
    public enum Trust {
        /** Callers whose own address, and every forwarded one, is loopback or private. */
        INTERNAL,
        /** Everyone: for services behind a gateway that replaces the headers. */
        ALL,
        /** Nobody: for the edge, and behind a balancer that hides the caller's address. */
        NONE
    }
}
