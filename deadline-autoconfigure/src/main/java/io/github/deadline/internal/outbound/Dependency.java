package io.github.deadline.internal.outbound;

import static java.util.Objects.requireNonNullElse;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.internal.wire.WireFormat;
import io.github.deadline.properties.DependencyProperties;
import io.github.deadline.properties.HeaderFormat;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A service that is called. There is one instance for each name, so it can hold what is learnt about the service. */
public final class Dependency {

    private final String name;
    private final @Nullable DependencyProperties own;
    private final @Nullable DependencyProperties shared;
    private final StepRules cutAtDeadline;
    private final StepRules cutAfterGrace;
    private final boolean propagate;
    private final boolean readOnly;
    private final boolean streaming;
    private final WireFormat format;
    private final List<String> callerHeaders;

    Dependency(
            String name,
            @Nullable DependencyProperties own,
            @Nullable DependencyProperties shared,
            List<String> callerHeaders) {
        this.name = name;
        this.own = own;
        this.shared = shared;
        this.cutAtDeadline = new StepRules(
                Phase.HTTP,
                StepRules.Cut.AT_DEADLINE,
                requireNonNullElse(setting(DependencyProperties::share), 1.0),
                Nanos.of(setting(DependencyProperties::timeout)),
                Nanos.of(requireNonNullElse(setting(DependencyProperties::minBudget), Duration.ZERO)),
                true);
        this.cutAfterGrace = cutAtDeadline.withCut(StepRules.Cut.AFTER_GRACE);
        this.propagate = requireNonNullElse(setting(DependencyProperties::propagate), true);
        this.readOnly = requireNonNullElse(setting(DependencyProperties::readOnly), false);
        this.streaming = requireNonNullElse(setting(DependencyProperties::streaming), false);
        this.format = wireFormat();
        this.callerHeaders = callerHeaders;
    }

    private WireFormat wireFormat() {
        HeaderFormat chosen =
                requireNonNullElse(setting(DependencyProperties::format), HeaderFormat.DEADLINE_REMAINING_MS);
        String header = setting(DependencyProperties::header);
        if (chosen.isAbsolute() ? header == null : own != null && own.header() != null) {
            throw new IllegalArgumentException("'header' under 'deadline.dependencies' must be set for the formats "
                    + "epoch-millis and rfc-3339, and for no other, but '" + name + "' has " + chosen + " and "
                    + header);
        }
        return WireFormat.of(chosen, header);
    }

    /** A name from a bounded set, fit for a tag. */
    public String name() {
        return name;
    }

    /** The dependency's own value for a key, or else that of the entry {@code default}. */
    public <T> @Nullable T setting(Function<DependencyProperties, @Nullable T> key) {
        T value = own != null ? key.apply(own) : null;
        return value == null && shared != null ? key.apply(shared) : value;
    }

    StepRules rules(boolean graced) {
        return graced ? cutAfterGrace : cutAtDeadline;
    }

    /** The headers in which a caller may have sent a budget, which a proxied call must not pass on. */
    List<String> callerHeaders() {
        return callerHeaders;
    }

    WireFormat format() {
        return format;
    }

    boolean propagates() {
        return propagate;
    }

    boolean isReadOnly() {
        return readOnly;
    }

    boolean isStreaming() {
        return streaming;
    }
}
