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
    private final ApplicationFrames frames;

    private SpanTags(ApplicationFrames frames, Function<Observation.Context, @Nullable Object> inboundOf) {
        this.frames = frames;
        this.inboundOf = inboundOf;
    }

    public static SpanTags forServlets(ApplicationFrames frames) {
        return new SpanTags(frames, Servlets::inboundOf);
    }

    public static SpanTags forWebFlux(ApplicationFrames frames) {
        return new SpanTags(
                frames,
                context -> context
                                instanceof
                                org.springframework.http.server.reactive.observation.ServerRequestObservationContext
                                        server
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
        if (expiry != null || request.runtime().clock().nanoTime() - request.arrivalNanos() > budget.grantedNanos()) {
            Slowest slowest = Slowest.of(request, inbound.handler(), frames);
            tag(context, "slowest.phase", slowest.phase());
            tag(context, "slowest.dependency", slowest.dependency());
            tag(context, "slowest.step", slowest.step());
            tag(context, "slowest.frame", slowest.frame());
            tag(context, "slowest.failure", slowest.failure());
        }
        return context;
    }

    private static String millis(long nanos) {
        return Long.toString(nanos / Nanos.MILLISECOND);
    }

    private static void tag(Observation.Context context, String key, @Nullable String value) {
        if (value != null) {
            context.addHighCardinalityKeyValue(KeyValue.of("deadline." + key, value));
        }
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
