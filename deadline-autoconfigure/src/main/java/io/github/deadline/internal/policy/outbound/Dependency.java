package io.github.deadline.internal.policy.outbound;

import static java.util.Objects.requireNonNullElse;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Gate;
import io.github.deadline.internal.policy.inbound.RouteTable;
import io.github.deadline.internal.policy.retry.AdaptiveTimeout;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.policy.retry.RetryBudget;
import io.github.deadline.internal.policy.wire.WireFormat;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.AdaptiveTimeoutProperties;
import io.github.deadline.properties.BreakerProperties;
import io.github.deadline.properties.DependencyProperties;
import io.github.deadline.properties.HeaderFormat;
import io.github.deadline.properties.ReadOnlyCalls;
import io.github.deadline.properties.RetryProperties;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A service that is called. There is one instance for each name, so it can hold what is learnt about the service. */
public final class Dependency {

    private final String name;
    private final @Nullable DependencyProperties own;
    private final @Nullable DependencyProperties shared;
    private final StepRules readRules;
    private final StepRules writeRules;
    private final boolean propagate;
    private final boolean readOnly;
    private final RouteTable<Boolean> readOnlyPaths;
    private final Set<String> declaredReads = new CopyOnWriteArraySet<>();
    private final boolean streaming;
    private final boolean keyed;
    private final boolean retried;
    private final RetryBudget retryBudget;
    private final @Nullable Guard guard;
    private final @Nullable Gate gate;
    private final @Nullable AdaptiveTimeout adaptiveTimeout;
    private final WireFormat format;
    private final List<String> callerHeaders;

    /** Unless it is a {@code single} service, it gets no limit, breaker or learnt timeout: one host would harm all. */
    Dependency(
            String name,
            @Nullable DependencyProperties own,
            @Nullable DependencyProperties shared,
            List<String> callerHeaders,
            Guard.Factory guards,
            @Nullable Admission admission,
            boolean single) {
        this.name = name;
        this.own = own;
        this.shared = shared;
        this.readRules = new StepRules(
                Phase.HTTP,
                StepRules.Cut.AT_DEADLINE,
                requireNonNullElse(setting(DependencyProperties::share), 1.0),
                Nanos.of(setting(DependencyProperties::timeout)),
                Nanos.of(requireNonNullElse(setting(DependencyProperties::minBudget), Duration.ZERO)),
                name);
        this.writeRules = readRules.withCut(StepRules.Cut.SENT_WRITE);
        this.propagate = requireNonNullElse(setting(DependencyProperties::propagate), true);
        ReadOnlyCalls reads = ReadOnlyCalls.of(setting(DependencyProperties::readOnly));
        this.readOnly = reads.all();
        String entry = own != null && own.readOnly() != null ? name : "default";
        this.readOnlyPaths = new RouteTable<>("deadline.dependencies." + entry + ".read-only");
        reads.paths().forEach(pattern -> readOnlyPaths.add(pattern, Set.of(), true));
        this.streaming = requireNonNullElse(setting(DependencyProperties::streaming), false);
        this.keyed = requireNonNullElse(setting(DependencyProperties::idempotencyKeys), false);
        this.retryBudget = new RetryBudget(
                name,
                requireNonNullElse(setting(DependencyProperties::retryBudget), 0.1),
                requireNonNullElse(setting(DependencyProperties::retriesPerRequest), 5),
                readRules.minNanos());

        RetryProperties retry = ifEnabled(DependencyProperties::retry, RetryProperties::enabled);
        Guard.Settings asked = new Guard.Settings(
                retry,
                setting(DependencyProperties::maxConcurrent),
                ifEnabled(DependencyProperties::breaker, BreakerProperties::enabled));
        this.retried = retry != null;
        this.guard =
                asked.isEmpty() ? null : guards.create(name, single ? asked : new Guard.Settings(retry, null, null));
        AdaptiveTimeoutProperties adaptive =
                ifEnabled(DependencyProperties::adaptiveTimeout, AdaptiveTimeoutProperties::enabled);
        this.adaptiveTimeout =
                adaptive == null || !single ? null : new AdaptiveTimeout(adaptive, readRules.timeoutNanos());
        this.gate = admission == null ? null : admission.openDependency(name);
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

    private <T> @Nullable T ifEnabled(Function<DependencyProperties, @Nullable T> key, Predicate<T> enabled) {
        T block = setting(key);
        return block != null && enabled.test(block) ? block : null;
    }

    RetryBudget retryBudget() {
        return retryBudget;
    }

    @Nullable
    Guard guard() {
        return guard;
    }

    @Nullable
    Gate gate() {
        return gate;
    }

    @Nullable
    AdaptiveTimeout adaptiveTimeout() {
        return adaptiveTimeout;
    }

    boolean isRetried() {
        return retried;
    }

    boolean honoursKeys() {
        return keyed;
    }

    boolean quotesKeys() {
        return requireNonNullElse(setting(DependencyProperties::quoteKeys), false);
    }

    StepRules rules(boolean writes) {
        return writes ? writeRules : readRules;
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

    /** Makes the calls to exactly this path reads, unless the application has set {@code read-only} itself. */
    public void declareRead(String path) {
        if (own == null || own.readOnly() == null) {
            declaredReads.add(path);
        }
    }

    /** Whether {@code read-only} lists the path of {@code uri}, or an integration has declared it a read. */
    boolean isReadOnlyAt(URI uri) {
        String path = uri.getRawPath();
        if (path != null && declaredReads.contains(path)) {
            return true;
        }
        return path != null
                && readOnlyPaths.match("POST", path.isEmpty() ? "/" : path) != null
                // The callee may resolve /search/../orders to a path that writes.
                && !uri.getPath().contains("/..");
    }

    public boolean isStreaming() {
        return streaming;
    }
}
