package io.github.deadline.it.containers;

import org.springframework.util.ClassUtils;

/** The servlet containers that an application can choose in place of Tomcat. */
enum Container {
    JETTY("org.eclipse.jetty.", "server.jetty.threads.max", 200),
    /** It has eight workers for each of its I/O threads, of which there are at least two. */
    UNDERTOW(
            "io.undertow.",
            "server.undertow.threads.worker",
            8 * Math.max(2, Runtime.getRuntime().availableProcessors()));

    static final Container IN_USE = ClassUtils.isPresent("io.undertow.Undertow", null) ? UNDERTOW : JETTY;

    final String packagePrefix;
    final String threadsKey;
    final int defaultThreads;

    Container(String packagePrefix, String threadsKey, int defaultThreads) {
        this.packagePrefix = packagePrefix;
        this.threadsKey = threadsKey;
        this.defaultThreads = defaultThreads;
    }
}
