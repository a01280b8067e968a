package io.github.deadline.internal.integration.webclient;

import org.springframework.http.HttpHeaders;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.ClientRequest;
import reactor.core.publisher.Mono;

/**
 * Whether a request's body can be sent again. WebClient does not say, but it measures a body only when that is a single
 * value, and streams all others.
 */
final class ResentBody {

    private static final long NOT_SENT = Long.MIN_VALUE;

    private final boolean empty;
    private final boolean lengthGiven;
    private volatile long length = NOT_SENT;

    @SuppressWarnings("ReferenceEquality") // There is one empty inserter.
    ResentBody(ClientRequest request) {
        this.empty = (Object) request.body() == BodyInserters.empty();
        this.lengthGiven = request.headers().getFirst(HttpHeaders.CONTENT_LENGTH) != null;
    }

    boolean isPossible() {
        return empty || length == NOT_SENT || (length > 0 && !lengthGiven);
    }

    /** Stops a retry whose body came from a source that gives its value only once. */
    void watch(ClientHttpRequest sending) {
        if (!empty) {
            sending.beforeCommit(
                    () -> Mono.fromRunnable(() -> measure(sending.getHeaders().getContentLength())));
        }
    }

    private void measure(long sent) {
        if (length > 0 && sent <= 0) {
            throw new IllegalStateException("The request was not retried, because its body can be read only once");
        }
        length = sent;
    }
}
