package io.github.deadline.internal.inbound;

import io.github.deadline.properties.InboundProperties;
import io.github.deadline.properties.RouteProperties;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** Finds a request's {@link Route}. */
final class Routes {

    private record Entry(PathPattern pattern, Set<String> methods, Route route) {

        boolean covers(String method) {
            return methods.isEmpty() || methods.contains(method) || (method.equals("HEAD") && methods.contains("GET"));
        }
    }

    private final List<Entry> entries;
    private final Route fallback;
    private final Predicate<String> exemptPaths;

    Routes(InboundProperties properties, Predicate<String> exemptPaths) {
        this.entries = properties.routes().stream()
                .map(route -> new Entry(parse(route), route.methods(), Route.of(route, properties)))
                .toList();
        this.fallback = Route.of(properties);
        this.exemptPaths = exemptPaths;
    }

    Route match(String method, String path) {
        if (exemptPaths.test(path)) {
            return Route.EXEMPT;
        }
        if (entries.isEmpty()) {
            return fallback;
        }
        PathContainer segments;
        try {
            segments = PathContainer.parsePath(path);
        } catch (IllegalArgumentException badEscape) {
            // No handler can match it either, and the framework has its own answer.
            return fallback;
        }
        for (Entry entry : entries) {
            if (entry.covers(method) && entry.pattern.matches(segments)) {
                return entry.route;
            }
        }
        return fallback;
    }

    private static PathPattern parse(RouteProperties route) {
        PathPatternParser parser = PathPatternParser.defaultInstance;
        try {
            return parser.parse(parser.initFullPathPattern(route.pattern()));
        } catch (PatternParseException invalid) {
            throw new IllegalArgumentException("'deadline.server.routes' has the invalid pattern " + route.pattern()
                    + ": " + invalid.getMessage());
        }
    }
}
