package io.github.deadline.properties;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code deadline.idempotency}.
 *
 * @param routes Write routes that honour the Idempotency-Key header. The first match wins. None switches keys off.
 * @param callerHeaders Request headers that tell callers apart besides the principal, such as a tenant or an API key.
 * @param retention How long a key and its answer are kept.
 * @param lease How long a request counts as in flight. After that its key answers that the outcome is unknown.
 * @param freeKeyWhen Which failed requests may be run again under the same key.
 * @param maxRequestSize Largest body of a keyed request, which is held in memory. Multipart has the container's limit.
 * @param maxResponseSize Largest answer that is kept for replay. A larger one is sent, but only once.
 * @param dataSource Name of the DataSource bean that holds the table. The primary one if unset.
 * @param createTable Whether to create the table at start-up if it is missing.
 * @param documentation Page that describes your keys to callers. Error replies link to it.
 */
public record IdempotencyProperties(
        @DefaultValue List<Route> routes,
        @DefaultValue List<String> callerHeaders,
        @DefaultValue("24h") Duration retention,
        @DefaultValue("1m") Duration lease,
        @DefaultValue("handler-never-ran") FreeKeyWhen freeKeyWhen,
        @DefaultValue("1MB") DataSize maxRequestSize,
        @DefaultValue("256KB") DataSize maxResponseSize,
        @Nullable String dataSource,
        @DefaultValue("true") boolean createTable,
        @Nullable URI documentation) {

    private static final DataSize LARGEST = DataSize.ofMegabytes(64);

    public IdempotencyProperties {
        callerHeaders = callerHeaders.stream().map(String::strip).toList();
        Require.positive("lease", lease);
        Require.that(retention.compareTo(lease) > 0, "retention", "must be longer than the 'lease'", retention);
        requireSize("max-request-size", maxRequestSize);
        requireSize("max-response-size", maxResponseSize);
    }

    private static void requireSize(String key, DataSize size) {
        Require.that(size.toBytes() > 0 && size.compareTo(LARGEST) <= 0, key, "must be from 1B to 64MB", size);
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
        /** Only those turned away before their handler. */
        HANDLER_NEVER_RAN,
        /** Also a 5xx from a handler that left no write which the starter can see. */
        NO_EFFECTS_SEEN
    }
}
