package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.policy.outbound.HeaderWriter;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Writes to Spring's {@link HttpHeaders}, through the few methods that link on both Spring 6 and 7. */
public record SpringHeaders(HttpHeaders headers) implements HeaderWriter {

    @Override
    public void replace(String name, @Nullable String value) {
        if (value != null) {
            headers.set(name, value);
        } else if (headers.getFirst(name) != null) {
            headers.headerSet().removeIf(header -> name.equalsIgnoreCase(header.getKey()));
        }
    }
}
