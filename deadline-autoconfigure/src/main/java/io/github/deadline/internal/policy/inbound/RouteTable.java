package io.github.deadline.internal.policy.inbound;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/** Settings by method and path pattern, of which the first match wins. Fill it before sharing it. */
public final class RouteTable<T> {

    /** Every path that {@code pattern} matches begins, once decoded, with {@code start}. */
    private record Entry<T>(PathPattern pattern, String start, Set<String> methods, T settings) {

        boolean covers(String method) {
            return methods.isEmpty() || methods.contains(method) || (method.equals("HEAD") && methods.contains("GET"));
        }
    }

    private final String property;
    private final List<Entry<T>> entries = new ArrayList<>();

    /** {@code property} is named in the error for an invalid pattern. */
    public RouteTable(String property) {
        this.property = property;
    }

    public void add(String pattern, Set<String> methods, T settings) {
        String mistake = PatternMistakes.find(pattern);
        if (mistake != null) {
            throw invalid(pattern, mistake);
        }
        PathPatternParser parser = PathPatternParser.defaultInstance;
        try {
            String full = parser.initFullPathPattern(pattern);
            entries.add(new Entry<>(parser.parse(full), full.split("/?[*?{]", 2)[0], methods, settings));
        } catch (IllegalArgumentException invalid) {
            // Naming the parser's own exception would keep even an empty table from loading without spring-web.
            throw invalid(pattern, invalid.getMessage());
        }
    }

    private IllegalArgumentException invalid(String pattern, @Nullable String reason) {
        return new IllegalArgumentException("'" + property + "' has the invalid pattern " + pattern + ": " + reason);
    }

    /** {@code path} is within the application, and not yet decoded. */
    public @Nullable T match(String method, String path) {
        if (entries.isEmpty()) {
            return null;
        }
        // Most entries are ruled out by their start, which costs far less than parsing and matching.
        boolean plain = path.indexOf('%') < 0 && path.indexOf(';') < 0;
        PathContainer segments = null;
        for (Entry<T> entry : entries) {
            if ((plain && !path.startsWith(entry.start)) || !entry.covers(method)) {
                continue;
            }
            try {
                segments = segments != null ? segments : PathContainer.parsePath(path);
            } catch (IllegalArgumentException badEscape) {
                // No handler can match it either, and the framework has its own answer.
                return null;
            }
            if (entry.pattern.matches(segments)) {
                return entry.settings;
            }
        }
        return null;
    }
}
