package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Modes;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.properties.DeadlineProperties.Mode;
import io.github.deadline.properties.RouteProperties;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** What the starter is set to do, what it covers and what it has done. Switching the mode needs write access. */
@Endpoint(id = "deadline", defaultAccess = Access.READ_ONLY)
public final class DeadlineEndpoint {

    private final DeadlineProperties properties;
    private final Modes modes;
    private final RouteFigures routes;
    private final CoverageReport coverage;
    private final String actuatorPath;

    /** The endpoint's body. The modes are those in force now; the settings are those of start-up. */
    public record Report(
            String mode,
            Map<String, String> routeModes,
            Map<String, String> dependencyModes,
            RouteFigures.View total,
            Map<String, RouteFigures.View> routes,
            Object coverage,
            String suggestedBudgets,
            Object settings)
            implements OperationResponseBody {}

    public DeadlineEndpoint(
            DeadlineProperties properties,
            Modes modes,
            RouteFigures routes,
            CoverageReport coverage,
            String actuatorPath) {
        this.properties = properties;
        this.modes = modes;
        this.routes = routes;
        this.coverage = coverage;
        this.actuatorPath = actuatorPath;
    }

    @ReadOperation
    public Report report() {
        Modes.Table table = modes.current();
        return new Report(
                label(table.application()),
                labels(table.routes()),
                labels(table.dependencies()),
                routes.total(),
                routes.byRoute(),
                EffectiveSettings.of(coverage.beans()),
                BudgetSuggestions.yaml(routes.latencies(), actuatorPath),
                EffectiveSettings.of(properties));
    }

    /** Switches one configured route, one configured dependency, or with neither named, everything. */
    @WriteOperation
    @SuppressWarnings({"deprecation", "MultipleNullnessAnnotations"}) // Boot 3.5 reads Spring's annotation alone.
    public Report switchMode(
            Mode mode,
            @org.springframework.lang.Nullable @Nullable String route,
            @org.springframework.lang.Nullable @Nullable String dependency) {
        boolean enforcing = mode == Mode.ENFORCE;
        if (route != null && dependency != null) {
            throw invalid("Name a route or a dependency, not both");
        } else if (route != null) {
            modes.setRoute(
                    known(
                            "route",
                            route,
                            properties.server().routes().stream()
                                    .map(RouteProperties::name)
                                    .toList()),
                    enforcing);
        } else if (dependency != null) {
            modes.setDependency(
                    known("dependency", dependency, properties.dependencies().keySet()), enforcing);
        } else {
            modes.setEverywhere(enforcing);
        }
        return report();
    }

    /** Returns to the configured modes. */
    @DeleteOperation
    public Report resetModes() {
        modes.reset();
        return report();
    }

    private static String known(String kind, String name, Collection<String> configured) {
        return configured.stream()
                .filter(name.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> invalid("No such " + kind + " is configured. There are: " + configured));
    }

    private static InvalidEndpointRequestException invalid(String problem) {
        return new InvalidEndpointRequestException(problem, problem);
    }

    private static Map<String, String> labels(Map<String, Boolean> enforcing) {
        Map<String, String> labels = new TreeMap<>();
        enforcing.forEach((name, value) -> labels.put(name, label(value)));
        return labels;
    }

    private static String label(boolean enforcing) {
        return EffectiveSettings.label(enforcing ? Mode.ENFORCE : Mode.OBSERVE);
    }
}
