package io.github.deadline.internal.inbound;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** Settings by method and path pattern, of which the first match wins. Fill it before sharing it. */
public final class RouteTable<T> {

    private record Entry<T>(PathPattern pattern, Set<String> methods, T settings) {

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
        PathPatternParser parser = PathPatternParser.defaultInstance;
        try {
            entries.add(new Entry<>(parser.parse(parser.initFullPathPattern(pattern)), methods, settings));
        } catch (PatternParseException invalid) {
            throw new IllegalArgumentException(
                    "'" + property + "' has the invalid pattern " + pattern + ": " + invalid.getMessage());
        }
    }

    /** {@code path} is within the application, and not yet decoded. */
    public @Nullable T match(String method, String path) {
        if (entries.isEmpty()) {
            return null;
        }
        PathContainer segments;
        try {
            segments = PathContainer.parsePath(path);
        } catch (IllegalArgumentException badEscape) {
            // No handler can match it either, and the framework has its own answer.
            return null;
        }
        for (Entry<T> entry : entries) {
            if (entry.covers(method) && entry.pattern.matches(segments)) {
                return entry.settings;
            }
        }
        return null;
    }
}
