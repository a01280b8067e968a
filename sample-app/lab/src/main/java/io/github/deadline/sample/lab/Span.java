package io.github.deadline.sample.lab;

import java.util.Map;

/** A finished span of a trace. Times are microseconds since the epoch. */
public record Span(String traceId, String service, Kind kind, long start, long end, Map<String, String> tags) {

    /** What the service was doing. */
    public enum Kind {
        /** Handling a request. */
        REQUEST,
        /** Calling the next service. */
        CALL,
        /** Waiting for a connection. */
        POOL_WAIT,
        /** Holding a connection. */
        SQL
    }

    public long micros() {
        return end - start;
    }
}
