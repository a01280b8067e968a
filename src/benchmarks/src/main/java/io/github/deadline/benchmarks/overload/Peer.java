package io.github.deadline.benchmarks.overload;

import java.util.Arrays;
import java.util.List;

/** A way to protect the pool. {@link Guards} holds the limiters' settings. */
enum Peer {
    STOCK("Stock Boot"),
    BULKHEAD("Bulkhead, 250 ms"),
    VEGAS("Netflix Vegas"),
    GRADIENT2("Netflix Gradient2"),
    LIFO("Netflix LIFO"),
    SENTINEL("Sentinel"),
    BY_HAND("Bulkhead per route"),
    STARTER("This starter");

    final String label;

    Peer(String label) {
        this.label = label;
    }

    /** Those that need not be told which routes are costly. */
    static List<Peer> global() {
        return Arrays.stream(values())
                .filter(peer -> peer != BY_HAND && peer != GRADIENT2)
                .toList();
    }

    /** Those for any kind of bottleneck. */
    static List<Peer> general() {
        return List.of(STOCK, BULKHEAD, VEGAS, GRADIENT2, SENTINEL, STARTER);
    }

    List<String> settings() {
        String off = "--deadline.enabled=false";
        String queryTimeout = "--spring.jdbc.template.query-timeout=1s";
        return switch (this) {
            case STARTER -> List.of();
            case STOCK -> List.of(off);
            case BULKHEAD -> List.of(off, queryTimeout, "--spring.datasource.hikari.connection-timeout=250");
            case VEGAS, GRADIENT2, LIFO, SENTINEL, BY_HAND -> List.of(off, queryTimeout);
        };
    }
}
