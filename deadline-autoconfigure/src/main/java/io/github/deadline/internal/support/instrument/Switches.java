package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.util.PatternMatchUtils;

/**
 * Says which integrations and beans the starter may touch, and reports those that it leaves out.
 *
 * <p>Post-processors need it before the settings are bound, so it reads the environment itself. It is asked as beans
 * are made, and never by a condition, whose answer AOT processing would fix at build time.
 */
public final class Switches {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("deadline.integrations");

    /** Known whatever the class path holds, so that several applications can share one file of settings. */
    private static final List<String> BUILT_IN = List.of(
            "aws",
            "caches",
            "context-propagation",
            "coroutines",
            "executors",
            "feign",
            "gateway",
            "graphql",
            "grpc",
            "jdbc",
            "jms",
            "kafka",
            "load-balancer",
            "mail",
            "mongodb",
            "oauth",
            "okhttp",
            "r2dbc",
            "rabbitmq",
            "redis",
            "resilience4j",
            "restclient",
            "resttemplate",
            "security",
            "spring-ai",
            "spring-retry",
            "tomcat",
            "webclient");

    private final Environment environment;
    private final String[] excluded;
    private final Map<String, Boolean> enabled = new ConcurrentHashMap<>();
    private final Set<String> known = new ConcurrentSkipListSet<>(BUILT_IN);

    /** The gaps, and whatever else was reported before there was a runtime to tell. */
    private final Map<String, Coverage> reported = new HashMap<>();

    private final Set<String> seenClients = new HashSet<>();

    private @Nullable BudgetRuntime runtime;

    public Switches(Environment environment) {
        this.environment = environment;
        this.excluded = Binder.get(environment)
                .bind("deadline.exclude-beans", String[].class)
                .orElseGet(() -> new String[0]);
    }

    /** Makes the name of another project's integration known. Call it while singletons are being made. */
    public void register(String name) {
        known.add(name);
    }

    public boolean isEnabled(String name) {
        return enabled.computeIfAbsent(
                name,
                key -> Binder.get(environment)
                        .bind(ConfigurationPropertyName.adapt(switchOf(key), '.'), Bindable.of(Boolean.class))
                        .orElse(true));
    }

    /** Whether the integration is on, and the bean is not excluded. */
    public boolean covers(String name, String beanName) {
        return isEnabled(name) && !PatternMatchUtils.simpleMatch(excluded, shown(beanName));
    }

    /** The name that the application knows a bean by, which a scoped bean's proxy has and its target has not. */
    public static String shown(String beanName) {
        return ScopedProxyUtils.isScopedTarget(beanName) ? ScopedProxyUtils.getOriginalBeanName(beanName) : beanName;
    }

    /** As {@link #covers}, and reports a bean that is left out. */
    public boolean admits(String name, String beanName, Coverage.Kind kind) {
        if (covers(name, beanName)) {
            return true;
        }
        report(
                beanName,
                isEnabled(name)
                        ? Coverage.notCovered(kind, "It is excluded", "Take it out of 'deadline.exclude-beans'")
                        : Coverage.notCovered(
                                kind, "Its integration is switched off", "Remove '" + switchOf(name) + "'"));
        return false;
    }

    /** The same, for a bean that is no client, pool, executor or retry. */
    public boolean admits(String name, String beanName) {
        return admits(name, beanName, Coverage.Kind.OTHER);
    }

    /** As {@link #isEnabled}, and reports an integration that is off under its own name. */
    public boolean admits(String name, Coverage.Kind kind) {
        return isEnabled(name) || admits(name, name, kind);
    }

    /** Reports what is expected of a bean that may not have been made yet, unless a gap has been found in it. */
    public synchronized void expect(String name, String beanName, Coverage coverage) {
        if (admits(name, beanName, coverage.kind()) && !reported.containsKey(beanName)) {
            report(beanName, coverage);
        }
    }

    /** Reports on a bean that the starter may have left alone. Such a client or pool can write unseen. */
    public synchronized void report(String beanName, Coverage coverage) {
        if (runtime == null || coverage.level() != Coverage.Level.ENFORCED) {
            reported.put(shown(beanName), coverage);
        }
        if (runtime != null) {
            runtime.report(shown(beanName), coverage);
        }
    }

    /** Reports that an integration notices the writes of a well-known client. */
    public synchronized void reportSeen(String client) {
        seenClients.add(client);
        if (runtime != null) {
            runtime.unseenWork().removeClient(client);
        }
    }

    /** Whether that has been reported. */
    public synchronized boolean isSeen(String client) {
        return seenClients.contains(client);
    }

    /** Reports the gap that a probe found, and returns whether there was none. */
    public boolean passes(String beanName, @Nullable Coverage gap) {
        if (gap != null) {
            report(beanName, gap);
        }
        return gap == null;
    }

    /** Reports wait for the runtime, since asking for it from a post-processor would make other beans too early. */
    public synchronized void reportTo(BudgetRuntime runtime) {
        this.runtime = runtime;
        seenClients.forEach(runtime.unseenWork()::removeClient);
        reported.forEach(runtime::report);
    }

    /** Throws if a key names no integration. Call it once all have registered. */
    public void checkNames() {
        keys(ConfigurationPropertySources.get(environment))
                .filter(key -> !isUnder(known, key))
                .findFirst()
                .ifPresent(key -> {
                    throw new IllegalArgumentException(
                            "'" + key + "' names no integration. The names are " + String.join(", ", known));
                });
    }

    /** The keys that are set for any integration. */
    public static Stream<ConfigurationPropertyName> keys(Iterable<ConfigurationPropertySource> sources) {
        return StreamSupport.stream(sources.spliterator(), false)
                .flatMap(source ->
                        source instanceof IterableConfigurationPropertySource listed ? listed.stream() : Stream.empty())
                .filter(PREFIX::isAncestorOf);
    }

    /** Whether a key is left to another project's integration, which may have any settings. */
    public static boolean isForeign(ConfigurationPropertyName key) {
        return PREFIX.isAncestorOf(key) && !isUnder(BUILT_IN, key);
    }

    private static boolean isUnder(Collection<String> names, ConfigurationPropertyName key) {
        ConfigurationPropertyName section = key.chop(PREFIX.getNumberOfElements() + 1);
        return names.stream()
                .anyMatch(name -> ConfigurationPropertyName.adapt(PREFIX + "." + name, '.')
                        .equals(section));
    }

    private static String switchOf(String name) {
        return PREFIX + "." + name + ".enabled";
    }
}
