package io.github.deadline.internal.support.http;

import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.support.instrument.SpringHeaders;
import java.util.HashMap;
import java.util.Map;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/**
 * Headers whose values are worked out each time that Apache HttpClient writes the request. It may do so long after it
 * was asked to, and more than once: after a wait for its pool, a redirect, or a retry of its own. A built client takes
 * no interceptor, so this is also the only place where those retries can be seen.
 */
final class ApacheHeaders {

    private final Attempt attempt;
    private final HttpClientContext context;
    private final Map<String, String> values = new HashMap<>();

    /** The client puts a new copy of the request in its context for each time that it sends it. */
    private @Nullable HttpRequest current;

    private boolean sent;

    ApacheHeaders(Attempt attempt, HttpClientContext context) {
        this.attempt = attempt;
        this.context = context;
        this.current = context.getRequest();
    }

    /** Adds the attempt's headers to {@code request}, and takes those that they replace out of {@code replaced}. */
    void addTo(HttpRequest request, HttpHeaders replaced) {
        attempt.writeHeaders((name, value) -> {
            new SpringHeaders(replaced).replace(name, null);
            if (value != null) {
                values.put(name, value);
                request.setHeader(new Live(name));
            }
        });
    }

    @SuppressWarnings("ReferenceEquality")
    private void refresh() {
        if (context.getRequest() == current) {
            return;
        }
        current = context.getRequest();
        if (sent && !asksForAnotherRequest(context.getResponse())) {
            attempt.repeatedByTransport();
        }
        sent = true;
        attempt.writeHeaders((name, value) -> {
            if (value != null) {
                values.put(name, value);
            }
        });
    }

    /** Following a redirect or answering a challenge is no retry. */
    private static boolean asksForAnotherRequest(@Nullable HttpResponse previous) {
        int status = previous == null ? 0 : previous.getCode();
        return status / 100 == 3 || status == 401 || status == 407;
    }

    private final class Live implements Header {

        private final String name;

        Live(String name) {
            this.name = name;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public @Nullable String getValue() {
            refresh();
            return values.get(name);
        }

        @Override
        public boolean isSensitive() {
            return false;
        }

        @Override
        public String toString() {
            return name + ": " + getValue();
        }
    }
}
