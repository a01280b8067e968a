package io.github.deadline.properties;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code deadline.dependencies.<name>.retry}. Setting any of them switches it on.
 *
 * @param enabled Whether to repeat idempotent calls that fail.
 * @param maxRetries Most attempts after the first.
 * @param backoff Longest wait before the first retry. It doubles for each, and the wait is drawn at random below it.
 * @param maxBackoff Longest wait before any retry. A reply whose Retry-After asks for more is not retried.
 */
public record RetryProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("1") int maxRetries,
        @DefaultValue("100ms") Duration backoff,
        @DefaultValue("2s") Duration maxBackoff) {

    public RetryProperties {
        Require.that(maxRetries >= 0 && maxRetries <= 100, "max-retries", "must be from 0 to 100", maxRetries);
        Require.notNegative("backoff", backoff);
        Require.notNegative("max-backoff", maxBackoff);
    }
}
