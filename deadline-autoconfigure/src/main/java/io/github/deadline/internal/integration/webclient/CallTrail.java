package io.github.deadline.internal.integration.webclient;

import io.github.deadline.internal.policy.retry.SentCall;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpRequest;
import org.springframework.web.reactive.function.client.WebClientResponseException;

/** Finds the call behind one of WebClient's exceptions. */
final class CallTrail {

    /** An error reply's exception keeps its request's attributes. */
    static final String ATTRIBUTE = SentCall.class.getName();

    /** Weak both ways: a call leads to its request, which may hold the exception. */
    private static final Map<Throwable, WeakReference<SentCall>> UNANSWERED =
            Collections.synchronizedMap(new WeakHashMap<>());

    private CallTrail() {}

    static void remember(Throwable failure, SentCall call) {
        UNANSWERED.put(failure, new WeakReference<>(call));
    }

    static @Nullable SentCall find(Throwable failure) {
        HttpRequest request = failure instanceof WebClientResponseException reply ? reply.getRequest() : null;
        if (request != null && request.getAttributes().get(ATTRIBUTE) instanceof SentCall call) {
            return call;
        }
        WeakReference<SentCall> call = UNANSWERED.get(failure);
        return call == null ? null : call.get();
    }
}
