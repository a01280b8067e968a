package io.github.deadline.sample.lab;

import io.micrometer.observation.ObservationRegistry;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Calls hosts that its callers name, as webhooks do. One venue, acting as a proxy, stands in for them all. */
@RestController
class WebhookController {

    private final RestClient client;

    WebhookController(RestClient.Builder builder, URI venue) {
        HttpClient proxied = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(ProxySelector.of(new InetSocketAddress(venue.getHost(), venue.getPort())))
                .build();
        // Boot's own http.client.requests meter has a tag for the host, and no limit on it.
        this.client = builder.observationRegistry(ObservationRegistry.NOOP)
                .requestFactory(new JdkClientHttpRequestFactory(proxied))
                .build();
    }

    @GetMapping("/webhooks/{host}")
    void call(@PathVariable String host) {
        client.get().uri("http://{host}.invalid/prices", host).retrieve().toBodilessEntity();
    }
}
