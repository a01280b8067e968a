package io.github.deadline.internal.policy.inbound;

import io.micrometer.observation.Observation;
import org.jspecify.annotations.Nullable;

/** Reads the trace id out of a server observation. Where there is tracing, each such observation holds one. */
@FunctionalInterface
public interface TraceIds {

    @Nullable
    String read(Observation.ContextView observation);

    static @Nullable String of(Observation.@Nullable ContextView observation) {
        if (observation == null) {
            return null;
        }
        TraceIds reader = observation.get(TraceIds.class);
        return reader == null ? null : reader.read(observation);
    }
}
