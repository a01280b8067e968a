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
 * @param maxConcurrent Most requests that may run at once, exempt ones apart. Unset, there is no limit.
 * @param maxWait How long a request over 'max-concurrent' may wait for a place before it is refused.
 * @param maxWaiting Most requests that may wait for a place. In a servlet application each holds a thread.
 * @param rampStep How much a limit raised while running grows at a time. 0 raises it at once.
 * @param rampInterval Time between two steps of a ramp.
 */
public record InboundProperties(
        @Nullable Duration defaultBudget,
        @Nullable Duration maxBudget,
        @DefaultValue("internal") Trust trust,
        @DefaultValue @NestedConfigurationProperty HeaderProperties headers,
        @DefaultValue List<RouteProperties> routes,
        @Nullable Integer maxConcurrent,
        @DefaultValue("0ms") Duration maxWait,
        @DefaultValue("100") int maxWaiting,
        @DefaultValue("0") int rampStep,
        @DefaultValue("5s") Duration rampInterval) {

    public InboundProperties {
        Require.positive("default-budget", defaultBudget);
        Require.positive("max-budget", maxBudget);
        var unused = new EntranceLimits(maxConcurrent, maxWait, maxWaiting, rampStep, rampInterval);
    }

    /** The keys that limit the entrance. */
    public EntranceLimits entranceLimits() {
        return new EntranceLimits(maxConcurrent, maxWait, maxWaiting, rampStep, rampInterval);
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
