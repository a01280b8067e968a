package io.github.deadline.properties;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code deadline.idempotency}.
 *
 * @param routes Write routes that honour the Idempotency-Key header. The first match wins. None switches keys off.
 * @param callerHeaders Request headers that tell callers apart besides the principal, such as a tenant or an API key.
 * @param ignoredHeaders Headers and cookies that say nothing about the caller, and may change between attempts.
 * @param retention How long a key and its answer are kept.
 * @param lease How long a request counts as in flight. After that its key answers that the outcome is unknown.
 * @param freeKeyWhen Which failed requests may be run again under the same key.
 * @param maxRequestSize Largest body of a keyed request. Forms and multipart have the container's limits.
 * @param maxResponseSize Largest answer that is kept for replay. A larger one is sent, but only once.
 * @param dataSource Name of the DataSource bean that holds the table. The primary one if unset.
 * @param createTable Whether to create the table at start-up if it is missing.
 * @param documentation Page that describes your keys to callers. Error replies link to it.
 */
public record IdempotencyProperties(
        @DefaultValue List<Route> routes,
        @DefaultValue List<String> callerHeaders,
        @DefaultValue List<String> ignoredHeaders,
        @DefaultValue("24h") Duration retention,
        @DefaultValue("1m") Duration lease,
        @DefaultValue("handler-never-ran") FreeKeyWhen freeKeyWhen,
        @DefaultValue("100MB") DataSize maxRequestSize,
        @DefaultValue("256KB") DataSize maxResponseSize,
        @Nullable String dataSource,
        @DefaultValue("true") boolean createTable,
        @Nullable URI documentation) {

    public IdempotencyProperties {
        callerHeaders = headerNames("caller-headers", callerHeaders);
        ignoredHeaders = headerNames("ignored-headers", ignoredHeaders);
        Require.that(
                ignoredHeaders.stream().noneMatch("Authorization"::equalsIgnoreCase),
                "ignored-headers",
                "must not hold Authorization, which only a principal can stand in for",
                ignoredHeaders);
        Require.positive("lease", lease);
        Require.that(retention.compareTo(lease) > 0, "retention", "must be longer than the 'lease'", retention);
        requireSize("max-request-size", maxRequestSize, 1024);
        requireSize("max-response-size", maxResponseSize, 64);
    }

    /** A blank entry stays, because each entry of 'caller-headers' is part of the ids of stored keys. */
    private static List<String> headerNames(String key, List<String> names) {
        return names.stream()
                .map(name -> Objects.requireNonNullElse(Require.headerName(key, name), ""))
                .toList();
    }

    private static void requireSize(String key, DataSize size, int megabytes) {
        boolean valid = size.toBytes() > 0 && size.compareTo(DataSize.ofMegabytes(megabytes)) <= 0;
        Require.that(valid, key, "must be from 1B to " + megabytes + "MB", size);
    }

    /**
     * One entry of {@code deadline.idempotency.routes}.
     *
     * @param pattern Path pattern within the application, as in a request mapping.
     * @param methods HTTP methods that the route covers.
     * @param required Whether a request without a key gets a 400.
     */
    public record Route(
            String pattern,
            @DefaultValue({"POST", "PATCH"}) Set<String> methods,
            @DefaultValue("false") boolean required) {

        private static final Set<String> WRITES = Set.of("POST", "PUT", "PATCH", "DELETE");

        public Route {
            pattern = RouteProperties.pathPattern(pattern);
            methods = RouteProperties.methodNames(methods);
            Require.that(
                    !methods.isEmpty() && WRITES.containsAll(methods),
                    "methods",
                    "must list some of POST, PUT, PATCH and DELETE",
                    methods);
        }
    }

    /** Which failed requests free their key. Any other failure is kept and replayed, like a success. */
    public enum FreeKeyWhen {
        /** Those turned away before their handler, and those stopped when they had surely changed nothing. */
        HANDLER_NEVER_RAN,
        /** Also a 5xx from a handler that left no write which the starter can see. */
        NO_EFFECTS_SEEN
    }
}
