package io.github.deadline.internal.reporting;

import io.github.deadline.internal.policy.inbound.RouteTable;
import io.github.deadline.properties.RouteProperties;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.AntPathMatcher;
import org.springframework.util.StringUtils;

/**
 * Words a budget for each route as YAML: twice the 99th percentile of its successful requests. Pasting a list replaces
 * the configured one, and only the first match counts, so it repeats the configured routes and their settings: losing
 * {@code protected} could split a write.
 */
public final class BudgetSuggestions {

    private static final int FEWEST_SAMPLES = 20;
    private static final long STEP_MILLIS = 50;

    /** Less would not ride out an ordinary garbage collection. */
    private static final long SMALLEST_MILLIS = 250;

    /** The pattern of static files. Its budget would also bind every route that has no entry yet. */
    private static final String CATCH_ALL = "/**";

    private final List<RouteProperties> configured;
    private final String servletPath;
    private final Predicate<String> exemptPaths;

    /** A handler's pattern leaves {@code servletPath} out, and a route's must have it. */
    public BudgetSuggestions(List<RouteProperties> configured, String servletPath, Predicate<String> exemptPaths) {
        this.configured = configured;
        this.servletPath = StringUtils.trimTrailingCharacter(servletPath, '/');
        this.exemptPaths = exemptPaths;
    }

    private record Entry(RouteProperties route, String remark) {

        String yaml() {
            return "      - pattern: '" + route.pattern().replace("'", "''") + "'\n"
                    + line("methods", route.methods().isEmpty() ? null : new TreeSet<>(route.methods()), "")
                    + line("budget", route.budget(), remark)
                    + line("min-budget", route.minBudget(), "")
                    + line("protected", route.protectedRoute(), "")
                    + line("weight", route.weight() != 1 ? route.weight() : null, "")
                    + line("exempt", route.exempt() ? true : null, "")
                    + line("mode", route.mode(), "");
        }

        private static String line(String key, @Nullable Object value, String remark) {
            return value == null ? "" : "        " + key + ": " + EffectiveSettings.of(value) + remark + "\n";
        }
    }

    private record Seen(String method, String pattern, RouteFigures.Latency latency) {

        /** With the settings of the configured route that covers it today, if one does. */
        Entry suggest(@Nullable RouteProperties today) {
            double p99 = latency.millis().p99();
            Duration least = today == null ? null : today.minBudget();
            double needed = Math.max(p99, least == null ? 0 : (double) least.toMillis());
            long budget = Math.max(SMALLEST_MILLIS, (long) Math.ceil(2 * needed / STEP_MILLIS) * STEP_MILLIS);
            return new Entry(
                    new RouteProperties(
                            pattern,
                            Set.of(method),
                            Duration.ofMillis(budget),
                            least,
                            today == null ? null : today.protectedRoute(),
                            today == null ? 1 : today.weight(),
                            false,
                            today == null ? null : today.mode()),
                    "  # p99 " + Math.round(p99) + " ms over " + latency.samples() + " requests");
        }
    }

    /** Empty until some route has had enough requests. */
    String yaml(Map<String, RouteFigures.Latency> latencies) {
        RouteTable<RouteProperties> table = new RouteTable<>("deadline.server.routes");
        List<Entry> entries = new ArrayList<>();
        for (RouteProperties route : configured) {
            table.add(route.pattern(), route.methods(), route);
            entries.add(new Entry(route, ""));
        }
        boolean suggested = false;
        for (Seen seen : specificFirst(latencies)) {
            RouteProperties today = table.match(seen.method, seen.pattern);
            if (today == null || !today.exempt()) {
                place(seen.suggest(today), today, entries);
                suggested = true;
            }
        }
        return suggested
                ? entries.stream()
                        .map(Entry::yaml)
                        .collect(Collectors.joining("", "deadline:\n  server:\n    routes:\n", ""))
                : "";
    }

    /** Just ahead of the route that covers it today, or else last, so that it takes no other route's requests. */
    private static void place(Entry suggestion, @Nullable RouteProperties today, List<Entry> entries) {
        int index = today == null ? -1 : entries.indexOf(new Entry(today, ""));
        if (today == null || index < 0) {
            entries.add(suggestion);
        } else if (today.name().equals(suggestion.route.name())) {
            entries.set(index, suggestion);
        } else {
            entries.add(index, suggestion);
        }
    }

    /** The first match wins, so /orders/new must stand before /orders/{id}. */
    private List<Seen> specificFirst(Map<String, RouteFigures.Latency> latencies) {
        return latencies.entrySet().stream()
                .filter(route -> route.getValue().samples() >= FEWEST_SAMPLES
                        && route.getKey().contains(" /"))
                .map(route -> {
                    String[] methodAndPattern = route.getKey().split(" ", 2);
                    return new Seen(methodAndPattern[0], servletPath + methodAndPattern[1], route.getValue());
                })
                .filter(seen -> RouteProperties.METHODS.contains(seen.method))
                .filter(seen -> !exemptPaths.test(seen.pattern) && !seen.pattern.equals(servletPath + CATCH_ALL))
                .sorted(Comparator.comparing(Seen::pattern, new AntPathMatcher().getPatternComparator("")))
                .toList();
    }
}
