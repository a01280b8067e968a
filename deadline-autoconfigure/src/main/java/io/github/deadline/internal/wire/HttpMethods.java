package io.github.deadline.internal.wire;

import java.util.Set;

/** What a request's method promises, for inbound and outbound requests alike. */
public final class HttpMethods {

    private static final Set<String> SAFE = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "QUERY");

    private HttpMethods() {}

    /** Whether a request with this method changes nothing. */
    public static boolean isSafe(String method) {
        return SAFE.contains(method);
    }
}
