package io.github.deadline.internal.reporting;

import static io.github.deadline.internal.budget.Modes.Table.ANY_DEPENDENCY;
import static io.github.deadline.internal.reporting.InvalidRequests.invalid;

import io.github.deadline.internal.budget.Modes;
import io.github.deadline.internal.policy.admission.Bottleneck;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.properties.DeadlineProperties.Mode;
import io.github.deadline.properties.RouteProperties;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** What the starter is set to do, what it covers and what it has done. Switching the mode needs write access. */
@Endpoint(id = "deadline", defaultAccess = Access.READ_ONLY)
public final class DeadlineEndpoint {

    private static final Log logger = LogFactory.getLog(DeadlineEndpoint.class);

    private final DeadlineProperties properties;
    private final Modes modes;
    private final RouteFigures routes;
    private final RecentRequests requests;
    private final Tightening tightening;
    private final CoverageReport coverage;
    private final BudgetSuggestions suggestions;
    private final Supplier<List<Bottleneck>> bottlenecks;

    /** The endpoint's body. The modes are those in force now; the settings are those of start-up. */
    public record Report(
            String mode,
            Map<String, String> routeModes,
            Map<String, String> dependencyModes,
            RouteFigures.View total,
            Map<String, RouteFigures.View> routes,
            Object bottlenecks,
            List<RecentRequests.Entry> recent,
            Object coverage,
            String suggestedBudgets,
            Object settings)
            implements OperationResponseBody {}

    public DeadlineEndpoint(
            DeadlineProperties properties,
            Modes modes,
            RouteFigures routes,
            RecentRequests requests,
            CoverageReport coverage,
            BudgetSuggestions suggestions,
            Supplier<List<Bottleneck>> bottlenecks) {
        this.bottlenecks = bottlenecks;
        this.properties = properties;
        this.modes = modes;
        this.routes = routes;
        this.requests = requests;
        this.tightening = new Tightening(suggestions::configured, properties.writeGrace() != null);
        this.coverage = coverage;
        this.suggestions = suggestions;
    }

    @ReadOperation
    public Report report() {
        Modes.Table table = modes.current();
        RouteFigures.Recent figures = routes.recent(tightening::yaml);
        return new Report(
                label(table.application()),
                labels(table.routes()),
                labels(table.dependencies()),
                figures.total(),
                figures.byRoute(),
                EffectiveSettings.of(bottlenecks.get()),
                requests.entries(),
                EffectiveSettings.of(coverage.beans()),
                suggestions.yaml(routes.latencies()),
                EffectiveSettings.of(properties));
    }

    /** Switches one configured route, one configured dependency, or with neither named, everything. */
    @WriteOperation
    @SuppressWarnings({"deprecation", "MultipleNullnessAnnotations"}) // Boot 3.5 reads Spring's annotation alone.
    public Report switchMode(
            String mode,
            @org.springframework.lang.Nullable @Nullable String route,
            @org.springframework.lang.Nullable @Nullable String dependency) {
        boolean enforcing =
                known("mode", mode, List.of(label(true), label(false))).equals(label(true));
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
            String name =
                    known("dependency", dependency, properties.dependencies().keySet());
            modes.setDependency(ANY_DEPENDENCY.equalsIgnoreCase(name) ? ANY_DEPENDENCY : name, enforcing);
        } else {
            modes.setEverywhere(enforcing);
        }
        return switched();
    }

    /** Returns to the configured modes. */
    @DeleteOperation
    public Report resetModes() {
        modes.reset();
        return switched();
    }

    private Report switched() {
        Report report = report();
        logger.info("The mode was switched to " + report.mode() + ", with the routes " + report.routeModes()
                + " and the dependencies " + report.dependencyModes());
        return report;
    }

    private static String known(String kind, String name, Collection<String> configured) {
        return configured.stream()
                .filter(name.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> invalid("The " + kind + " must be one of " + configured));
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
