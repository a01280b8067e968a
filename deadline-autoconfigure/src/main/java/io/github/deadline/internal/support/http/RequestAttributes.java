package io.github.deadline.internal.support.http;

import java.net.URI;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.ClientHttpRequest;

/** Attributes for a request that another library makes on this thread, through a bounded {@code RestClient}. */
public record RequestAttributes(URI uri, Map<String, Object> values) {

    private static final ThreadLocal<@Nullable RequestAttributes> CURRENT = new ThreadLocal<>();

    public <T> T during(Supplier<T> send) {
        CURRENT.set(this);
        try {
            return send.get();
        } finally {
            CURRENT.remove();
        }
    }

    /** The client's initializer. The address tells the request from one that fetches a token for it. */
    public static void initialize(ClientHttpRequest request) {
        RequestAttributes current = CURRENT.get();
        if (current != null && current.uri.equals(request.getURI())) {
            request.getAttributes().putAll(current.values);
        }
    }
}
