package io.github.deadline.internal.policy.wire;

import java.util.Set;

/** What a request's method promises, for inbound and outbound requests alike. */
public final class HttpMethods {

    private static final Set<String> SAFE = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "QUERY");

    private HttpMethods() {}

    /** Whether an unsafe request with this method promises that a repeat changes nothing more. */
    public static boolean isIdempotentWrite(String method) {
        return method.equals("PUT") || method.equals("DELETE");
    }

    /** Whether a request with this method changes nothing. */
    public static boolean isSafe(String method) {
        return SAFE.contains(method);
    }
}
