package io.github.deadline.sample.orders;

import io.github.resilience4j.retry.annotation.Retry;
import java.util.Objects;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

@Component
class InventoryClient {

    private final RestClient client;

    InventoryClient(RestClient.Builder builder, @Value("${shop.inventory}") String address) {
        this.client = builder.baseUrl("http://" + address).build();
    }

    @Retry(name = "inventory")
    Event event(long id) {
        return get("/events/{id}", id, Event.class);
    }

    @Retry(name = "inventory")
    Price price(long eventId) {
        return get("/events/{id}/price", eventId, Price.class);
    }

    /** Never retried, since a second attempt could take the seats twice. */
    void reserve(long eventId, int seats) {
        client.post()
                .uri("/events/{id}/reservations", eventId)
                .body(new Reservation(seats))
                .retrieve()
                .toBodilessEntity();
    }

    private <T> T get(String path, long eventId, Class<T> type) {
        return Objects.requireNonNull(client.get().uri(path, eventId).retrieve().body(type));
    }

    record Event(long id, String name, int seatsLeft) {}

    record Price(int cents) {}

    record Reservation(int seats) {}
}
