package io.github.deadline.internal.reporting;

import io.github.deadline.internal.policy.inbound.TraceIds;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.handler.TracingObservationHandler.TracingContext;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lets a request find its trace id on any thread, although only this class knows Micrometer Tracing. */
public final class TraceIdHandler implements ObservationHandler<Observation.Context>, TraceIds {

    /** The id may be the caller's, and a custom propagator can let any text through. */
    private static final Pattern WELL_FORMED = Pattern.compile("[\\w-]{1,64}");

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context instanceof ReceiverContext;
    }

    @Override
    public void onStart(Observation.Context context) {
        context.put(TraceIds.class, this);
    }

    @Override
    public @Nullable String read(Observation.ContextView observation) {
        TracingContext tracing = observation.get(TracingContext.class);
        Span span = tracing == null ? null : tracing.getSpan();
        String id = span == null ? null : span.context().traceId();
        return id != null && WELL_FORMED.matcher(id).matches() ? id : null;
    }
}
