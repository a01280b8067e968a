package io.github.deadline.internal.integration.cloud;

import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.policy.wire.WireFormat;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.properties.DependencyProperties;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;

/** The headers that a gateway must not pass on: services behind it trust its address, and so would trust its caller. */
public final class CallerHeaders {

    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    public CallerHeaders(DeadlineProperties properties) {
        names.addAll(WireFormat.BUDGET_HEADERS);
        names.add(DeadlineHeaders.ATTEMPT);
        Stream.concat(
                        Stream.ofNullable(properties.server().headers().absolute()),
                        properties.dependencies().values().stream().map(DependencyProperties::header))
                .filter(Objects::nonNull)
                .forEach(names::add);
    }

    /** A writable copy of {@code headers} without them. */
    HttpHeaders strip(HttpHeaders headers) {
        HttpHeaders kept = new HttpHeaders();
        headers.forEach((name, values) -> {
            if (!names.contains(name)) {
                kept.put(name, new ArrayList<>(values));
            }
        });
        return kept;
    }
}
