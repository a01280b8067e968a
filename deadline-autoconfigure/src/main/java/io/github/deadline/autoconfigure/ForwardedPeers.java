package io.github.deadline.autoconfigure;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.core.env.Environment;

/** Jetty's and Undertow's own forwarded-header support believes any peer, and leaves no portable trace of it. */
final class ForwardedPeers {

    private ForwardedPeers() {}

    /** Whether a forwarded request's peer address may be one that its sender chose. */
    static boolean areHidden(Environment environment, Predicate<String> isClassPresent) {
        return isNative(environment)
                && Stream.of("org.eclipse.jetty.server.Server", "io.undertow.Undertow")
                        .anyMatch(isClassPresent);
    }

    /** Boot switches it on unasked on a cloud platform. */
    private static boolean isNative(Environment environment) {
        String strategy =
                environment.getProperty("server.forward-headers-strategy", "").strip();
        return strategy.isEmpty() ? isOnPlatform(environment) : strategy.equalsIgnoreCase("native");
    }

    private static boolean isOnPlatform(Environment environment) {
        CloudPlatform platform = CloudPlatform.getActive(environment);
        return platform != null && platform.isUsingForwardHeaders();
    }
}
