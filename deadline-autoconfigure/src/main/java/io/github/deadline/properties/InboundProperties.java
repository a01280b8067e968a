package io.github.deadline.properties;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code deadline.server}.
 *
 * @param defaultBudget Budget for requests that bring no deadline.
 * @param maxBudget Most that a caller may ask for.
 */
public record InboundProperties(
        @Nullable Duration defaultBudget, @Nullable Duration maxBudget) {

    public InboundProperties {
        Require.positive("default-budget", defaultBudget);
        Require.positive("max-budget", maxBudget);
    }
}
