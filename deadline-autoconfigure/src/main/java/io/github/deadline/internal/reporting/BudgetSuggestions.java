package io.github.deadline.internal.reporting;

import io.github.deadline.properties.RouteProperties;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.util.AntPathMatcher;

/** Words a budget for each route as YAML: twice the usual 99th percentile of its answers. */
public final class BudgetSuggestions {

    private static final int FEWEST_SAMPLES = 20;
    private static final long STEP_MILLIS = 50;

    /** Less would not ride out an ordinary garbage collection. */
    private static final long SMALLEST_MILLIS = 250;

    private final Supplier<RouteList> lists;

    public BudgetSuggestions(List<RouteProperties> configured, String servletPath, Predicate<String> exemptPaths) {
        this.lists = () -> new RouteList(configured, servletPath, exemptPaths);
    }

    /** A list of the configured routes, to be changed. */
    RouteList configured() {
        return lists.get();
    }

    /** A route that has had too few answers is named in a comment. */
    String yaml(Map<String, UsualLatency.Estimate> latencies) {
        RouteList routes = configured();
        StringBuilder unknown = new StringBuilder();
        // The first match wins, so /orders/new must stand before /orders/{id}.
        Comparator<String> specificFirst = Comparator.comparing(
                name -> name.substring(name.indexOf(' ') + 1), new AntPathMatcher().getPatternComparator(""));
        latencies.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(specificFirst))
                .forEach(seen -> {
                    RouteProperties today = routes.entryFor(seen.getKey());
                    UsualLatency.Estimate latency = seen.getValue();
                    if (today != null && latency.samples() >= FEWEST_SAMPLES) {
                        routes.put(withBudget(today, latency.p99Millis()), remark(latency));
                    } else if (today != null) {
                        unknown.append("# " + seen.getKey() + ": " + whyUnknown(latency) + "\n");
                    }
                });
        return routes.yaml() + unknown;
    }

    private static String whyUnknown(UsualLatency.Estimate latency) {
        return latency.stopped() >= FEWEST_SAMPLES
                ? "too many requests were stopped (" + latency.stopped() + "); measure it in observe mode"
                : "too few samples (" + latency.samples() + " of " + FEWEST_SAMPLES + ")";
    }

    private static String remark(UsualLatency.Estimate latency) {
        return "p99 " + Math.round(latency.p99Millis()) + " ms over " + latency.samples() + " requests"
                + (latency.samples() < UsualLatency.FULL_SPELL ? ", too few samples to rely on" : "");
    }

    private static RouteProperties withBudget(RouteProperties today, double p99) {
        Duration least = today.minBudget();
        double needed = Math.max(p99, least == null ? 0 : (double) least.toMillis());
        long budget = Math.max(SMALLEST_MILLIS, (long) Math.ceil(2 * needed / STEP_MILLIS) * STEP_MILLIS);
        return new RouteProperties(
                today.pattern(),
                today.methods(),
                Duration.ofMillis(budget),
                least,
                today.protectedRoute(),
                today.weight(),
                false,
                today.mode());
    }
}
