package io.github.deadline.properties;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code deadline.reporting}.
 *
 * @param window How far back the figures of the Actuator endpoints reach.
 * @param serverTiming Whether replies say where the time went, in a Server-Timing header. It names dependencies.
 */
public record ReportingProperties(
        @DefaultValue("1m") Duration window,
        @DefaultValue("false") boolean serverTiming) {

    public ReportingProperties {
        Require.that(
                window.toSeconds() >= 1 && window.toDays() < 1, "window", "must be from 1s to under a day", window);
    }
}
