package io.github.deadline.properties;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code deadline.dependencies.<name>}.
 *
 * @param timeout Limit on each attempt.
 */
public record DependencyProperties(@Nullable Duration timeout) {

    public DependencyProperties {
        Require.positive("timeout", timeout);
    }
}
