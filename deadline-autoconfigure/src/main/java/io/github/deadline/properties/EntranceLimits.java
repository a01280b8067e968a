package io.github.deadline.properties;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The keys of {@link InboundProperties} that limit the entrance, checked alike at start-up and when changed later. */
public record EntranceLimits(
        @Nullable Integer maxConcurrent, Duration maxWait, int maxWaiting, int rampStep, Duration rampInterval) {

    public EntranceLimits {
        Require.that(maxConcurrent == null || maxConcurrent > 0, "max-concurrent", "must be at least 1", maxConcurrent);
        Require.notNegative("max-wait", maxWait);
        Require.that(maxWaiting >= 0, "max-waiting", "must not be negative", maxWaiting);
        Require.that(rampStep >= 0, "ramp-step", "must not be negative", rampStep);
        Require.positive("ramp-interval", rampInterval);
    }
}
