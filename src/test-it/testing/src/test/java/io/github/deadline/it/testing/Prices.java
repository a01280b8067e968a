package io.github.deadline.it.testing;

import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

@Component
class Prices {

    private final RestClient client;

    Prices(RestClient.Builder builder) {
        this.client = builder.build();
    }

    String price() {
        return client.get().uri("http://127.0.0.1:1/price").retrieve().body(String.class);
    }
}
