package io.github.deadline.properties;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code deadline.admission}.
 *
 * @param enabled Whether requests that have a deadline take fair turns at whatever is overloaded, and are refused early
 *     when they cannot finish. If not, they wait in its own queue until their deadline.
 * @param maxWaiters Most requests that may queue, over all resources. By default three quarters of the
 *     servlet container's threads that hold no connection, more for a brief burst, and unlimited on virtual threads or
 *     with no such container.
 */
public record AdmissionProperties(
        @DefaultValue("true") boolean enabled, @Nullable Integer maxWaiters) {

    public AdmissionProperties {
        Require.that(maxWaiters == null || maxWaiters > 0, "max-waiters", "must be at least 1", maxWaiters);
    }
}
