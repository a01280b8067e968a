package io.github.deadline.internal.integration.feign;

import feign.FeignException;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.FailureReader;
import io.github.deadline.internal.policy.outbound.Replies;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a callee's expiry out of an error reply to Feign. */
public final class FeignFailureReader implements FailureReader {

    private static final Set<String> TYPES = Set.of("feign.FeignException");

    @Override
    public Set<String> types() {
        return TYPES;
    }

    @Override
    public @Nullable DeadlineExceededException expiry(Throwable failure) {
        return failure instanceof FeignException reply
                ? Replies.expiry(reply.status(), name -> first(reply.responseHeaders(), name))
                : null;
    }

    private static @Nullable String first(Map<String, Collection<String>> headers, String name) {
        return headers.entrySet().stream()
                .filter(header -> name.equalsIgnoreCase(header.getKey()))
                .flatMap(header -> header.getValue().stream())
                .findFirst()
                .orElse(null);
    }
}
