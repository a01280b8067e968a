package io.github.deadline.sample.gateway;

import io.github.resilience4j.retry.annotation.Retry;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

@Component
class OrdersClient {

    static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    private final WebClient client;

    OrdersClient(WebClient.Builder builder, @Value("${shop.orders}") String address) {
        this.client = builder.baseUrl("http://" + address).build();
    }

    @Retry(name = "orders")
    @TimeLimiter(name = "orders")
    Mono<String> read(String path, long eventId) {
        return client.get().uri(path, eventId).retrieve().bodyToMono(String.class);
    }

    /** Sent once: only the customer knows whether to try again. */
    Mono<String> place(long eventId, String order, @Nullable String idempotencyKey) {
        var request = client.post().uri("/events/{id}/orders", eventId).contentType(MediaType.APPLICATION_JSON);
        if (idempotencyKey != null) {
            request = request.header(IDEMPOTENCY_KEY, idempotencyKey);
        }
        return request.bodyValue(order).retrieve().bodyToMono(String.class);
    }
}
