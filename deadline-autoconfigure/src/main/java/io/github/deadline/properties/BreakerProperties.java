package io.github.deadline.properties;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code deadline.dependencies.<name>.breaker}. Setting any of them switches it on.
 *
 * @param enabled Whether to stop calling the dependency while it fails.
 * @param failureRate Part of the recent attempts that must have failed for the breaker to open, such as 0.5.
 * @param window Number of recent attempts that are judged.
 * @param openFor How long calls are refused before a few are let through as a trial.
 */
public record BreakerProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("0.5") double failureRate,
        @DefaultValue("20") int window,
        @DefaultValue("5s") Duration openFor) {

    public BreakerProperties {
        Require.that(failureRate >= 0.01 && failureRate <= 1, "failure-rate", "must be from 0.01 to 1", failureRate);
        Require.that(window >= 1 && window <= 10_000, "window", "must be from 1 to 10000", window);
        Require.that(openFor.toMillis() >= 1, "open-for", "must be at least 1ms", openFor);
    }
}
