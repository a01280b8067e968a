package io.github.deadline.internal.policy.retry;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** What a call asks for. It leaves the host out, since a load balancer sends a retry to another one. */
public record Target(
        String dependency,
        String method,
        @Nullable String path,
        @Nullable String query) {

    public static Target of(String dependency, String method, URI uri) {
        return new Target(dependency, method, uri.getRawPath(), uri.getRawQuery());
    }
}
