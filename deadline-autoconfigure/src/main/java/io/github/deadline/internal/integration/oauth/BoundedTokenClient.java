package io.github.deadline.internal.integration.oauth;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.support.instrument.Workers;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.client.endpoint.OAuth2AccessTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.OAuth2ClientCredentialsGrantRequest;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.endpoint.OAuth2AccessTokenResponse;

/**
 * Stops waiting for a client-credentials token when the budget runs out. The fetch goes on, and its token goes to the
 * next request that asks, so an endpoint that is slower than the budget is not fatal.
 */
final class BoundedTokenClient implements OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest> {

    private static final int MOST_FETCHES = 256;
    private static final int MOST_UNCLAIMED = 256;

    /** A token must outlast the request that claims it. */
    private static final Duration SHORTEST_LIFE = Duration.ofSeconds(10);

    private final Executor fetches = Workers.create("oauth", MOST_FETCHES, new SynchronousQueue<>());
    private final Map<Grant, OAuth2AccessTokenResponse> unclaimed = new ConcurrentHashMap<>();
    private final Integration oauth;
    private final OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest> client;

    /** All that Spring Security's own client sends, and so all that a token depends on. */
    private record Grant(
            String id,
            String uri,
            String clientId,
            String secret,
            @Nullable Set<String> scopes) {

        static Grant of(ClientRegistration registration) {
            return new Grant(
                    registration.getRegistrationId(),
                    registration.getProviderDetails().getTokenUri(),
                    registration.getClientId(),
                    registration.getClientSecret(),
                    registration.getScopes());
        }
    }

    /** {@code client} runs on another thread, so it must hold none of the application's code. */
    BoundedTokenClient(Integration oauth, OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest> client) {
        this.oauth = oauth;
        this.client = client;
    }

    @Override
    public OAuth2AccessTokenResponse getTokenResponse(OAuth2ClientCredentialsGrantRequest request) {
        Grant grant = Grant.of(request.getClientRegistration());
        OAuth2AccessTokenResponse left = unclaimed.remove(grant);
        if (left != null && isFresh(left)) {
            return left;
        }
        Work work = oauth.current();
        if (!work.hasDeadline()) {
            return client.getTokenResponse(request);
        }
        try (Wait wait = work.read("oauth")) {
            return await(wait, grant, fetch(request));
        } catch (DeadlineExceededException expiry) {
            // The code under which Spring Security reports an endpoint that it could not reach.
            throw new OAuth2AuthorizationException(
                    new OAuth2Error("invalid_token_response", expiry.getMessage(), null), expiry);
        }
    }

    private CompletableFuture<OAuth2AccessTokenResponse> fetch(OAuth2ClientCredentialsGrantRequest request) {
        try {
            return CompletableFuture.supplyAsync(() -> client.getTokenResponse(request), fetches);
        } catch (RejectedExecutionException allBusy) {
            return CompletableFuture.completedFuture(client.getTokenResponse(request));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nobody is left to hear that the fetch failed.
    private OAuth2AccessTokenResponse await(
            Wait wait, Grant grant, CompletableFuture<OAuth2AccessTokenResponse> fetch) {
        CompletableFuture<OAuth2AccessTokenResponse> awaited = fetch.copy();
        wait.onExpiry(() -> awaited.cancel(false));
        try {
            OAuth2AccessTokenResponse token = awaited.join();
            wait.succeeded();
            return token;
        } catch (CancellationException | CompletionException failure) {
            fetch.thenAccept(token -> keep(grant, token));
            RuntimeException own = failure.getCause() instanceof RuntimeException cause ? cause : failure;
            throw wait.failed(own).map(RuntimeException.class::cast).orElse(own);
        }
    }

    private void keep(Grant grant, OAuth2AccessTokenResponse token) {
        unclaimed.values().removeIf(other -> !isFresh(other));
        if (unclaimed.size() < MOST_UNCLAIMED) {
            unclaimed.put(grant, token);
        }
    }

    private static boolean isFresh(OAuth2AccessTokenResponse response) {
        Instant end = response.getAccessToken().getExpiresAt();
        return end != null && Instant.now().plus(SHORTEST_LIFE).isBefore(end);
    }
}
