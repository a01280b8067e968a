package io.github.deadline.sample.inventory;

import io.github.resilience4j.retry.annotation.Retry;
import java.util.Map;
import java.util.Objects;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** Each venue sets its own prices, on a server that the shop does not control. */
@Component
class VenueClient {

    private final RestClient client;
    private final Map<String, String> addresses;

    VenueClient(RestClient.Builder builder, ShopProperties shop) {
        this.client = builder.build();
        this.addresses = shop.venues();
    }

    @Retry(name = "venues")
    Price price(Event event) {
        return Objects.requireNonNull(client.get()
                .uri("http://" + addresses.get(event.venue()) + "/prices/{id}", event.id())
                .retrieve()
                .body(Price.class));
    }

    record Price(int cents) {}
}
