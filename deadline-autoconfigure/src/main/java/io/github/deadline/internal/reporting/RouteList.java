package io.github.deadline.internal.reporting;

import io.github.deadline.internal.policy.inbound.RouteTable;
import io.github.deadline.properties.RouteProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * The configured routes with some changes, as YAML. Pasting a list replaces the configured one, and only the first
 * match counts, so it repeats every route and its settings: losing {@code protected} could split a write.
 */
final class RouteList {

    /** The pattern of static files. Its settings would also bind every route that has no entry yet. */
    private static final String CATCH_ALL = "/**";

    private final RouteTable<RouteProperties> configured = new RouteTable<>("deadline.server.routes");
    private final List<Entry> entries = new ArrayList<>();
    private final String servletPath;
    private final Predicate<String> exemptPaths;
    private boolean changed;

    private record Entry(RouteProperties route, String remark) {

        String yaml() {
            return "      - pattern: '" + route.pattern().replace("'", "''") + "'" + remark + "\n"
                    + line("methods", route.methods().isEmpty() ? null : new TreeSet<>(route.methods()))
                    + line("budget", route.budget())
                    + line("min-budget", route.minBudget())
                    + line("protected", route.protectedRoute())
                    + line("weight", route.weight() != 1 ? route.weight() : null)
                    + line("exempt", route.exempt() ? true : null)
                    + line("mode", route.mode());
        }

        private static String line(String key, @Nullable Object value) {
            return value == null ? "" : "        " + key + ": " + EffectiveSettings.of(value) + "\n";
        }
    }

    /** A handler's pattern leaves {@code servletPath} out, and a route's must have it. */
    RouteList(List<RouteProperties> routes, String servletPath, Predicate<String> exemptPaths) {
        this.servletPath = StringUtils.trimTrailingCharacter(servletPath, '/');
        this.exemptPaths = exemptPaths;
        for (RouteProperties route : routes) {
            configured.add(route.pattern(), route.methods(), route);
            entries.add(new Entry(route, ""));
        }
    }

    /**
     * The settings in force for a route such as {@code GET /orders/{id}}, as an entry for it alone, if it can have one.
     */
    @Nullable
    RouteProperties entryFor(String name) {
        String[] methodAndPattern = name.split(" (?=/)", 2);
        if (methodAndPattern.length < 2
                || !RouteProperties.METHODS.contains(methodAndPattern[0])
                || methodAndPattern[1].equals(CATCH_ALL)) {
            return null;
        }
        Set<String> method = Set.of(methodAndPattern[0]);
        String pattern = servletPath + methodAndPattern[1];
        RouteProperties today = configured.match(methodAndPattern[0], pattern);
        if (exemptPaths.test(pattern) || (today != null && today.exempt())) {
            return null;
        }
        return today == null
                ? new RouteProperties(pattern, method, null, null, null, 1, false, null)
                : new RouteProperties(
                        pattern,
                        method,
                        today.budget(),
                        today.minBudget(),
                        today.protectedRoute(),
                        today.weight(),
                        false,
                        today.mode());
    }

    /** Puts a changed {@link #entryFor} just ahead of the route that covers it today, or else last. */
    void put(RouteProperties route, String remark) {
        RouteProperties today = configured.match(route.methods().iterator().next(), route.pattern());
        Entry entry = new Entry(route, remark.isEmpty() ? "" : "  # " + remark);
        int index = today == null ? -1 : entries.indexOf(new Entry(today, ""));
        if (today == null || index < 0) {
            entries.add(entry);
        } else if (today.name().equals(route.name())) {
            entries.set(index, entry);
        } else {
            entries.add(index, entry);
        }
        changed = true;
    }

    /** Empty if nothing has changed. */
    String yaml() {
        return changed
                ? entries.stream()
                        .map(Entry::yaml)
                        .collect(Collectors.joining("", "deadline:\n  server:\n    routes:\n", ""))
                : "";
    }
}
