package io.github.deadline.benchmarks.overhead;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** What the callers send, and how much the application has configured. */
enum Workload {
    /** Four bytes, answered on the spot. No route is cheaper, so none shows the starter more. */
    TRIVIAL("/ping", 16, 0, 0),
    /** The same with the endpoints exposed, and a connection for each of Tomcat's threads, so shared locks show. */
    CROWDED("/ping", 200, 0, 0),
    /** 1 kB, answered after the handler has returned, so that an alarm is armed. */
    USUAL("/orders/1000", 16, 5, 5),
    TENFOLD("/orders/10000", 160, 86, 50);

    final int connections;

    private final String path;
    private final int furtherHeaders;
    private final int routes;

    Workload(String path, int connections, int furtherHeaders, int routes) {
        this.path = path;
        this.connections = connections;
        this.furtherHeaders = furtherHeaders;
        this.routes = routes;
    }

    String request(String lastHeader) {
        String further = IntStream.range(0, furtherHeaders)
                .mapToObj(index -> "X-Header-" + index + ": some value\r\n")
                .collect(joining());
        return "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nUser-Agent: load\r\nAccept: */*\r\n" + further
                + lastHeader + "\r\n\r\n";
    }

    /** Only the last configured route matches. */
    List<String> settings() {
        return IntStream.range(0, routes)
                .mapToObj(index -> "deadline.server.routes[%d].pattern=%s"
                        .formatted(index, index == routes - 1 ? "/orders/*" : "/section-" + index + "/{id}/**"))
                .toList();
    }

    /** An endpoint gathers its figures only where it is exposed. */
    String endpoints() {
        return this == TRIVIAL ? "health" : "health,deadline,poolwait,retryamplification";
    }
}
