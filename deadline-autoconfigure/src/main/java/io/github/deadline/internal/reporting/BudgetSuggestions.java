package io.github.deadline.internal.reporting;

import io.github.deadline.properties.RouteProperties;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.util.AntPathMatcher;

/** Words a budget for each route as YAML: twice the 99th percentile of its successful requests. */
final class BudgetSuggestions {

    private static final int FEWEST_SAMPLES = 20;
    private static final long STEP_MILLIS = 50;

    /** Less would not ride out an ordinary garbage collection. */
    private static final long SMALLEST_MILLIS = 250;

    private static final String HEADER = "deadline:\n  server:\n    routes:\n";
    private static final String ENTRY = """
                  - pattern: '%s'
                    methods: [%s]
                    budget: %dms  # p99 %d ms over %d requests
            """;

    private BudgetSuggestions() {}

    private record Suggestion(String method, String pattern, RouteFigures.Latency latency) {

        String yaml() {
            double p99 = latency.millis().p99();
            long budget = Math.max(SMALLEST_MILLIS, (long) Math.ceil(2 * p99 / STEP_MILLIS) * STEP_MILLIS);
            return ENTRY.formatted(pattern.replace("'", "''"), method, budget, Math.round(p99), latency.samples());
        }
    }

    /** Empty until some route has had enough requests. */
    static String yaml(Map<String, RouteFigures.Latency> routes, String actuatorPath) {
        // The first match wins, so /orders/new must stand before /orders/{id}.
        Comparator<String> specificFirst = new AntPathMatcher().getPatternComparator("");
        String entries = routes.entrySet().stream()
                .filter(route -> route.getValue().samples() >= FEWEST_SAMPLES
                        && route.getKey().contains(" /"))
                .map(route -> {
                    String[] methodAndPattern = route.getKey().split(" ", 2);
                    return new Suggestion(methodAndPattern[0], methodAndPattern[1], route.getValue());
                })
                .filter(route -> RouteProperties.METHODS.contains(route.method))
                .filter(route -> !(route.pattern + "/").startsWith(actuatorPath + "/"))
                .sorted(Comparator.comparing(Suggestion::pattern, specificFirst))
                .map(Suggestion::yaml)
                .collect(Collectors.joining());
        return entries.isEmpty() ? "" : HEADER + entries;
    }
}
