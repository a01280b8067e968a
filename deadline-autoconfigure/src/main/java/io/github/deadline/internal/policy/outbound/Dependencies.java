package io.github.deadline.internal.policy.outbound;

import static java.util.Objects.requireNonNullElse;

import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.policy.wire.WireFormat;
import io.github.deadline.properties.DependencyProperties;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the dependency that a call goes to. */
public final class Dependencies {

    /** Hosts can come from users, as with webhooks, so those beyond this many share one name. */
    static final int MOST_UNLISTED = 100;

    /** DNS allows no more, and a dependency's name goes into tags, logs and Server-Timing. */
    private static final int LONGEST_HOST = 253;

    private static final String SHARED_ENTRY = "default";

    private final @Nullable DependencyProperties shared;
    private final Map<Address, Dependency> listed = new HashMap<>();
    private final Map<Address, Dependency> unlisted = new ConcurrentHashMap<>();
    private final Dependency overflow;
    private final boolean suppliesKeys;
    private final Guard.Factory guards;
    private final @Nullable Admission admission;
    private final List<String> callerHeaders;

    /** {@code settings} are those under {@code deadline.dependencies}. */
    public Dependencies(Map<String, DependencyProperties> settings) {
        this(settings, null, Guard.Factory.MISSING, null);
    }

    /** {@code absoluteHeader} is the name under which this service's own callers may send an instant. */
    public Dependencies(
            Map<String, DependencyProperties> settings,
            @Nullable String absoluteHeader,
            Guard.Factory guards,
            @Nullable Admission admission) {
        this.guards = guards;
        this.admission = admission;
        this.callerHeaders = Stream.concat(WireFormat.BUDGET_HEADERS.stream(), Stream.ofNullable(absoluteHeader))
                .toList();
        Map<String, DependencyProperties> named = new HashMap<>(settings);
        this.shared = settings.keySet().stream()
                .filter(SHARED_ENTRY::equalsIgnoreCase)
                .findFirst()
                .map(named::remove)
                .orElse(null);
        if (shared != null && !hostsOf(shared).isEmpty()) {
            throw badHosts(SHARED_ENTRY, "cannot be set, because that entry applies to all hosts");
        }
        this.overflow = new Dependency("other", null, shared, callerHeaders, guards, null, false);

        Map<Address, Dependency> byName = new HashMap<>();
        named.forEach((name, own) -> {
            Dependency dependency = new Dependency(name, own, shared, callerHeaders, guards, admission, true);
            byName.put(serviceAddress(name), dependency);
            hostsOf(own).forEach(host -> list(host, dependency));
        });
        byName.forEach(listed::putIfAbsent);
        this.suppliesKeys = overflow.honoursKeys() || byName.values().stream().anyMatch(Dependency::honoursKeys);
    }

    /** Whether the writes to any dependency are given idempotency keys. */
    boolean suppliesKeys() {
        return suppliesKeys;
    }

    /** The dependency that lists the host of {@code uri}, or else one named {@code host:port}. */
    public Dependency at(URI uri) {
        Address address = Address.of(uri);
        return address == null ? overflow : find(address);
    }

    /** The dependency of a load-balanced call, whichever instance it reaches. */
    public Dependency service(String serviceId) {
        return find(serviceAddress(serviceId));
    }

    private Dependency find(Address address) {
        Dependency known = listed.get(address);
        if (known == null) {
            known = listed.get(address.onAnyPort());
        }
        if (known == null) {
            known = unlisted.get(address);
        }
        if (known != null) {
            return known;
        }
        return unlisted.size() >= MOST_UNLISTED || address.host().length() > LONGEST_HOST
                ? overflow
                : unlisted.computeIfAbsent(
                        address,
                        key -> new Dependency(key.toString(), null, shared, callerHeaders, guards, admission, true));
    }

    private void list(String host, Dependency dependency) {
        Address address = Address.parse(host);
        if (address == null) {
            throw badHosts(dependency.name(), "must hold hosts, each with or without a port, but has '" + host + "'");
        }
        Dependency earlier = listed.putIfAbsent(address, dependency);
        if (earlier != null && !earlier.equals(dependency)) {
            throw badHosts(dependency.name(), "has " + address + ", which '" + earlier.name() + "' lists too");
        }
    }

    private static Address serviceAddress(String serviceId) {
        return new Address(serviceId.toLowerCase(Locale.ROOT), Address.ANY_PORT);
    }

    private static List<String> hostsOf(DependencyProperties settings) {
        return requireNonNullElse(settings.hosts(), List.of());
    }

    private static IllegalArgumentException badHosts(String name, String problem) {
        return new IllegalArgumentException("'deadline.dependencies." + name + ".hosts' " + problem);
    }
}
