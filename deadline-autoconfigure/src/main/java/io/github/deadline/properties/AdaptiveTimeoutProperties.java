package io.github.deadline.properties;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code deadline.dependencies.<name>.adaptive-timeout}. Setting any of them switches it on.
 *
 * @param enabled Whether to learn a timeout for attempts that change nothing.
 * @param method How the timeout is worked out from recent latency.
 * @param percentile Percentile of recent latency, as a fraction such as 0.99.
 * @param factor Multiple of that percentile that an attempt is given.
 * @param floor Shortest timeout.
 * @param ceiling Longest timeout. The dependency's own timeout lowers it.
 */
public record AdaptiveTimeoutProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("percentile") Method method,
        @DefaultValue("0.99") double percentile,
        @DefaultValue("2") double factor,
        @DefaultValue("50ms") Duration floor,
        @DefaultValue("10s") Duration ceiling) {

    public AdaptiveTimeoutProperties {
        Require.that(percentile > 0 && percentile <= 1, "percentile", "must be a fraction such as 0.99", percentile);
        Require.that(factor >= 1, "factor", "must be at least 1", factor);
        Require.positive("floor", floor);
        Require.that(ceiling.compareTo(floor) >= 0, "ceiling", "must not be below 'floor'", ceiling);
    }

    /** How the timeout is worked out. */
    public enum Method {
        /** A recent percentile times a factor. */
        PERCENTILE,
        /** Smoothed latency plus four deviations. */
        DEVIATION
    }
}
