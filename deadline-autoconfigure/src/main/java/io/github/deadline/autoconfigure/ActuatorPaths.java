package io.github.deadline.autoconfigure;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/** Actuator's paths. They are read at the first request, because filters are made before its endpoints. */
final class ActuatorPaths implements ExemptPaths {

    private static final String HEALTH = "management.endpoint.health.";
    private static final String MAIN_PORT = "server:";

    private final Supplier<List<String>> roots;

    ActuatorPaths(ObjectProvider<PathMappedEndpoints> endpoints, Environment environment) {
        String prefix = environment.getProperty("spring.mvc.servlet.path", "").replaceFirst("/$", "");
        this.roots = SingletonSupplier.of(() -> Stream.concat(
                        endpoints.stream().flatMap(ActuatorPaths::roots), healthGroups(Binder.get(environment)))
                .map(root -> prefix + root)
                .toList());
    }

    private static Stream<String> roots(PathMappedEndpoints endpoints) {
        return endpoints.getBasePath().isEmpty()
                ? endpoints.getAllPaths().stream()
                : Stream.of(endpoints.getBasePath());
    }

    /** Groups that are also served on the main port, as probes are. Their types have moved in Boot 4. */
    private static Stream<String> healthGroups(Binder binder) {
        Stream<String> configured =
                binder
                        .bind(HEALTH + "group", Bindable.mapOf(String.class, Object.class))
                        .orElse(Map.of())
                        .keySet()
                        .stream()
                        .map(group ->
                                ConfigurationPropertyName.adapt(HEALTH + "group." + group + ".additional-path", '.'))
                        .map(name ->
                                binder.bind(name, Bindable.of(String.class)).orElse(""))
                        .filter(path -> StringUtils.startsWithIgnoreCase(path, MAIN_PORT))
                        .map(path -> path.substring(MAIN_PORT.length()).replaceFirst("^/?", "/"));
        boolean probes = binder.bind(HEALTH + "probes.add-additional-paths", Boolean.class)
                .orElse(false);
        return probes ? Stream.concat(configured, Stream.of("/livez", "/readyz")) : configured;
    }

    @Override
    public boolean test(String path) {
        for (String root : roots.get()) {
            if (path.startsWith(root) && (path.length() == root.length() || path.charAt(root.length()) == '/')) {
                return true;
            }
        }
        return false;
    }
}
