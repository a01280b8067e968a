package io.github.deadline.internal.reporting;

import static java.util.Objects.requireNonNullElse;

import io.github.deadline.internal.policy.entrance.Entrance;
import io.github.deadline.properties.EntranceLimits;
import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
// Boot 3.5 knows an optional parameter by this annotation alone.
import org.springframework.lang.Nullable;

/** Shows the limit at the entrance. With unrestricted access it also changes it, until this instance stops. */
@Endpoint(id = "entrance", defaultAccess = Access.READ_ONLY)
public final class EntranceEndpoint {

    private static final Log logger = LogFactory.getLog(EntranceEndpoint.class);

    private final Entrance entrance;

    public EntranceEndpoint(Entrance entrance) {
        this.entrance = entrance;
    }

    /** The settings, then the limit in force and its effect. */
    public record Report(
            @Nullable Integer maxConcurrent,
            long maxWaitMs,
            int maxWaiting,
            int rampStep,
            long rampIntervalMs,
            @Nullable Integer limit,
            boolean holdingBack,
            int active,
            int waiting,
            long refused)
            implements OperationResponseBody {}

    @ReadOperation
    public Report read() {
        return report(entrance.state());
    }

    /** Changes the settings that are given, and keeps the rest. */
    @WriteOperation
    public Report change(
            @Nullable Integer maxConcurrent,
            @Nullable Duration maxWait,
            @Nullable Integer maxWaiting,
            @Nullable Integer rampStep,
            @Nullable Duration rampInterval) {
        try {
            if (maxConcurrent == null
                    && maxWait == null
                    && maxWaiting == null
                    && rampStep == null
                    && rampInterval == null) {
                // Actuator drops names that it does not know, so a misspelt one would pass for a change.
                throw new IllegalArgumentException(
                        "Give at least one of maxConcurrent, maxWait, maxWaiting, rampStep and rampInterval");
            }
            return changed(entrance.change(old -> new EntranceLimits(
                    maxConcurrent != null ? maxConcurrent : old.maxConcurrent(),
                    requireNonNullElse(maxWait, old.maxWait()),
                    requireNonNullElse(maxWaiting, old.maxWaiting()),
                    requireNonNullElse(rampStep, old.rampStep()),
                    requireNonNullElse(rampInterval, old.rampInterval()))));
        } catch (IllegalArgumentException wrong) {
            throw InvalidRequests.invalid(String.valueOf(wrong.getMessage()));
        }
    }

    /** Lifts the limit at once. */
    @DeleteOperation
    public Report lift() {
        return changed(entrance.change(
                old -> new EntranceLimits(null, old.maxWait(), old.maxWaiting(), old.rampStep(), old.rampInterval())));
    }

    private static Report changed(Entrance.State state) {
        logger.info("The entrance was changed to " + state.limits());
        return report(state);
    }

    private static Report report(Entrance.State state) {
        EntranceLimits limits = state.limits();
        return new Report(
                limits.maxConcurrent(),
                limits.maxWait().toMillis(),
                limits.maxWaiting(),
                limits.rampStep(),
                limits.rampInterval().toMillis(),
                state.limit(),
                state.holdingBack(),
                state.active(),
                state.waiting(),
                state.refused());
    }
}
