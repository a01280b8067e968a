package io.github.deadline.internal.integration.client;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.FailureReader;
import io.github.deadline.internal.policy.outbound.Replies;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.client.RestClientResponseException;

/** Reads a callee's expiry out of an error reply to RestClient or RestTemplate. */
public final class RestFailureReader implements FailureReader {

    private static final Set<String> TYPES = Set.of("org.springframework.web.client.RestClientResponseException");

    @Override
    public Set<String> types() {
        return TYPES;
    }

    @Override
    public @Nullable DeadlineExceededException expiry(Throwable failure) {
        return failure instanceof RestClientResponseException reply && reply.getResponseHeaders() != null
                ? Replies.expiry(reply.getStatusCode().value(), reply.getResponseHeaders()::getFirst)
                : null;
    }
}
