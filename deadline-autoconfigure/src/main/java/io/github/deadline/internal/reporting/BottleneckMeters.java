package io.github.deadline.internal.reporting;

import static java.util.Objects.requireNonNull;

import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Bottleneck;
import io.github.deadline.internal.policy.admission.Resource;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Publishes the meters of a resource from the first time that it turns a request away. */
public final class BottleneckMeters implements BiConsumer<Resource, String> {

    private final MeterRegistry registry;
    private final Admission admission;
    private final Map<Resource.Kind, ByName<ByName<Counter>>> refusals = new EnumMap<>(Resource.Kind.class);

    public BottleneckMeters(MeterRegistry registry, Admission admission) {
        this.registry = registry;
        this.admission = admission;
        for (Resource.Kind kind : Resource.Kind.values()) {
            refusals.put(kind, new ByName<>(name -> register(kind, name)));
        }
    }

    @Override
    public void accept(Resource resource, String route) {
        requireNonNull(refusals.get(resource.kind()))
                .get(resource.name())
                .get(route)
                .increment();
    }

    private ByName<Counter> register(Resource.Kind kind, String name) {
        Tags tags = Tags.of("kind", EffectiveSettings.label(kind), "resource", name);
        Gauge.builder("deadline.bottleneck.size", () -> sizeOf(kind, name))
                .description("How many requests may use an overloaded resource at once")
                .tags(tags)
                .register(registry);
        return new ByName<>(route -> Counter.builder("deadline.bottleneck.refused")
                .description("Requests turned away from an overloaded resource")
                .tags(tags.and("route", route))
                .register(registry));
    }

    private double sizeOf(Resource.Kind kind, String name) {
        for (Bottleneck bottleneck : admission.bottlenecks()) {
            if (bottleneck.kind() == kind && bottleneck.name().equals(name) && bottleneck.size() != null) {
                return bottleneck.size();
            }
        }
        return Double.NaN;
    }
}
