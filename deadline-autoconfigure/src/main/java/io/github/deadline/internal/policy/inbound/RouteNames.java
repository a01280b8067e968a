package io.github.deadline.internal.policy.inbound;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.github.deadline.properties.RouteProperties;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Names such as {@code GET /orders/{id}}. They are kept, or each request would build and hash its own. */
final class RouteNames {

    private static final int MOST_KEPT_PER_METHOD = 1000;

    private final Map<String, OfMethod> methods =
            RouteProperties.METHODS.stream().collect(toUnmodifiableMap(method -> method, OfMethod::new));

    /** A caller can make up any number of methods. */
    private final OfMethod other = new OfMethod("OTHER");

    private volatile HandlerPatterns handlers = (method, path) -> null;

    void expectFrom(HandlerPatterns patterns) {
        handlers = patterns;
    }

    @Nullable
    String expected(String method, String path) {
        String pattern = handlers.match(method, path);
        return pattern == null ? null : of(method, pattern);
    }

    String of(String method, String pattern) {
        return methods.getOrDefault(method, other).name(pattern);
    }

    private static final class OfMethod {

        private final String method;
        private final Map<String, String> byPattern = new ConcurrentHashMap<>();

        OfMethod(String method) {
            this.method = method;
        }

        String name(String pattern) {
            String name = byPattern.get(pattern);
            if (name == null) {
                name = method + " " + pattern;
                if (byPattern.size() < MOST_KEPT_PER_METHOD) {
                    byPattern.put(pattern, name);
                }
            }
            return name;
        }
    }
}
