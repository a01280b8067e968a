package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.TimeSpent;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.time.Nanos;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationFilter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.observation.ServerRequestObservationContext;

/**
 * Adds a request's budget, its expiry and where its time went to the server observation. High-cardinality values reach
 * the span under any tracing bridge, and stay off the meters.
 */
public final class SpanTags implements ObservationFilter {

    private final Function<Observation.Context, @Nullable Object> inboundOf;

    private SpanTags(Function<Observation.Context, @Nullable Object> inboundOf) {
        this.inboundOf = inboundOf;
    }

    public static SpanTags forServlets() {
        return new SpanTags(Servlets::inboundOf);
    }

    public static SpanTags forWebFlux() {
        return new SpanTags(context -> context
                        instanceof
                        org.springframework.http.server.reactive.observation.ServerRequestObservationContext server
                ? server.getAttributes().get(InboundRequest.ATTRIBUTE)
                : null);
    }

    @Override
    public Observation.Context map(Observation.Context context) {
        if (!(inboundOf.apply(context) instanceof InboundRequest inbound)) {
            return context;
        }
        Budget budget = inbound.budget();
        RequestState request = budget.request();
        if (budget.grantedNanos() != Nanos.UNLIMITED) {
            tag(context, "budget.ms", millis(budget.grantedNanos()));
        }
        DeadlineExceededException expiry = request.lastExpiry();
        if (expiry != null) {
            tag(context, "exceeded", expiry.phaseName());
        }
        RequestState.Spared spared = request.spared();
        if (spared != null) {
            tag(context, "observed", spared.phase().label());
        }
        for (TimeSpent.Part part : request.timeParts()) {
            String name = part.dependency() == null ? part.kind() : part.kind() + "." + part.dependency();
            tag(context, "time." + name + ".ms", millis(part.nanos()));
        }
        return context;
    }

    private static String millis(long nanos) {
        return Long.toString(nanos / Nanos.MILLISECOND);
    }

    private static void tag(Observation.Context context, String key, String value) {
        context.addHighCardinalityKeyValue(KeyValue.of("deadline." + key, value));
    }

    /** A class of its own, so that it loads only where the servlet API does. */
    private static final class Servlets {

        static @Nullable Object inboundOf(Observation.Context context) {
            return context instanceof ServerRequestObservationContext server && server.getCarrier() != null
                    ? server.getCarrier().getAttribute(InboundRequest.ATTRIBUTE)
                    : null;
        }
    }
}
