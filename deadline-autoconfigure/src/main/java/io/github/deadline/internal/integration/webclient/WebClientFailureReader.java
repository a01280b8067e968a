package io.github.deadline.internal.integration.webclient;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.policy.outbound.Replies;
import io.github.deadline.internal.policy.retry.FailedCalls;
import io.github.deadline.internal.policy.retry.SentCall;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpRequest;
import org.springframework.web.reactive.function.client.WebClientResponseException;

/** Reads a callee's expiry, and the call that met it, out of an error reply to WebClient. */
public final class WebClientFailureReader implements FailedCalls.Reader {

    /** The name of a request attribute, which the exception keeps. */
    static final String CALL = SentCall.class.getName();

    private static final Set<String> TYPES =
            Set.of("org.springframework.web.reactive.function.client.WebClientResponseException");

    @Override
    public Set<String> types() {
        return TYPES;
    }

    @Override
    public @Nullable DeadlineExceededException expiry(Throwable failure) {
        return failure instanceof WebClientResponseException reply
                ? Replies.expiry(reply.getStatusCode().value(), reply.getHeaders()::getFirst)
                : null;
    }

    @Override
    public @Nullable SentCall call(Throwable failure) {
        HttpRequest request = failure instanceof WebClientResponseException reply ? reply.getRequest() : null;
        return request != null && request.getAttributes().get(CALL) instanceof SentCall call ? call : null;
    }
}
