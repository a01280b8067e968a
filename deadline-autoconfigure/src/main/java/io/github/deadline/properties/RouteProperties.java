package io.github.deadline.properties;

import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/**
 * One entry of {@code deadline.server.routes}.
 *
 * @param pattern Path pattern within the application, as in a request mapping.
 * @param methods HTTP methods that the route covers. All if empty; GET includes HEAD.
 * @param budget Default and cap for this route, in place of 'default-budget' and 'max-budget'.
 * @param minBudget With less than this, a request is refused before its handler runs.
 * @param protectedRoute If true, a request always finishes once its handler has begun. If false, the starter sees all
 *     of the route's writes, and does not guess at others.
 * @param weight The route's share of whatever is overloaded.
 * @param exempt Whether requests get no deadline, whatever their headers say.
 * @param mode Whether its budgets are enforced or only observed, in place of 'deadline.mode'.
 */
public record RouteProperties(
        String pattern,
        @DefaultValue Set<String> methods,
        @Nullable Duration budget,
        @Nullable Duration minBudget,
        @Name("protected") @Nullable Boolean protectedRoute,
        @DefaultValue("1") int weight,
        @DefaultValue("false") boolean exempt,
        DeadlineProperties.@Nullable Mode mode) {

    /** The methods that a route may name. */
    public static final Set<String> METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "QUERY");

    public RouteProperties {
        pattern = pathPattern(pattern);
        methods = methodNames(methods);
        Require.that(METHODS.containsAll(methods), "methods", "must list HTTP methods", methods);
        Require.positive("budget", budget);
        Require.notNegative("min-budget", minBudget);
        Require.that(
                budget == null || minBudget == null || minBudget.compareTo(budget) < 0,
                "min-budget",
                "must be shorter than the route's 'budget'",
                minBudget);
        Require.that(weight > 0, "weight", "must be at least 1", weight);
        Require.that(!exempt || budget == null, "budget", "must not be set on an exempt route", budget);
        Require.that(!exempt || minBudget == null, "min-budget", "must not be set on an exempt route", minBudget);
    }

    /** What Actuator calls this route, such as {@code /checkout} or {@code GET,PUT /reports/**}. */
    public String name() {
        return methods.isEmpty() ? pattern : String.join(",", new TreeSet<>(methods)) + " " + pattern;
    }

    static String pathPattern(String pattern) {
        Require.that(
                pattern != null && !pattern.isBlank(),
                "pattern",
                "must be a path such as /orders/**",
                "missing (a profile or a variable that sets one key of a route replaces the whole list)");
        return pattern.strip();
    }

    static Set<String> methodNames(Set<String> methods) {
        return methods.stream()
                .map(method -> method.strip().toUpperCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
    }
}
