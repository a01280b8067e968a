package io.github.deadline.internal.integration.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.support.http.RequestAttributes;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;
import org.springframework.mock.http.client.MockClientHttpResponse;
import org.springframework.web.client.RestClient;

class RestClientAdapterTests {

    private static final URI ORDERS = URI.create("http://127.0.0.1/orders");
    private static final URI TOKEN = URI.create("http://127.0.0.1/token");

    private final List<String> sent = new ArrayList<>();

    @Test
    void attributesReachOnlyTheRequestThatTheyAreMeantFor() {
        RestClient tokens = instrumented(RestClient.builder());
        RestClient orders = instrumented(RestClient.builder().defaultRequest(request -> get(tokens, TOKEN)));

        new RequestAttributes(ORDERS, Map.of("mark", "proxied")).during(() -> get(orders, ORDERS));
        get(orders, ORDERS);

        assertThat(sent).containsExactly("/token null", "/orders proxied", "/token null", "/orders null");
    }

    private RestClient instrumented(RestClient.Builder builder) {
        builder.requestInterceptor((request, body, next) -> {
            sent.add(request.getURI().getPath() + " " + request.getAttributes().get("mark"));
            return new MockClientHttpResponse(new byte[0], HttpStatus.NO_CONTENT);
        });
        return (RestClient) new RestClientAdapter(() -> null).instrument(builder.build());
    }

    private static Object get(RestClient client, URI uri) {
        return client.get().uri(uri).retrieve().toBodilessEntity();
    }
}
