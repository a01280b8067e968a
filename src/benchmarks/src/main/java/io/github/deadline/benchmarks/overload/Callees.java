package io.github.deadline.benchmarks.overload;

import java.time.Duration;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.springframework.core.env.Environment;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** The application's HTTP clients. Each has a read timeout, as a careful team would set. */
final class Callees {

    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final int AMPLE = 1000;

    private final RestClient ample;
    private final RestClient apache;
    private final WebClient netty;
    private final String thirdParty;
    private final String below;

    Callees(RestClient.Builder rest, WebClient.Builder web, Environment settings) {
        int capacity = settings.getRequiredProperty("capacity", Integer.class);
        this.ample = rest.clone().requestFactory(apache(AMPLE)).build();
        this.apache = rest.clone().requestFactory(apache(capacity)).build();
        ConnectionProvider pool = ConnectionProvider.builder("callee")
                .maxConnections(capacity)
                .pendingAcquireMaxCount(AMPLE)
                .build();
        this.netty = web.clientConnector(
                        new ReactorClientHttpConnector(HttpClient.create(pool).responseTimeout(TIMEOUT)))
                .build();
        this.thirdParty = "http://127.0.0.1:" + settings.getRequiredProperty("third-party");
        this.below = "http://127.0.0.1:" + settings.getRequiredProperty("below");
    }

    private static HttpComponentsClientHttpRequestFactory apache(int connections) {
        var factory = new HttpComponentsClientHttpRequestFactory(HttpClients.custom()
                .disableAutomaticRetries()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setMaxConnPerRoute(connections)
                        .setMaxConnTotal(connections)
                        .build())
                .build());
        factory.setReadTimeout(TIMEOUT);
        return factory;
    }

    void call(Work work, int millis) {
        String address = thirdParty + (work == Work.THIRD_PARTY ? "/queued/" : "/free/") + millis;
        if (work == Work.NETTY_POOL) {
            netty.get().uri(address).retrieve().toBodilessEntity().block();
        } else {
            (work == Work.APACHE_POOL ? apache : ample)
                    .get()
                    .uri(address)
                    .retrieve()
                    .toBodilessEntity();
        }
    }

    void callBelow(int times, Work work, int millis) {
        for (int call = 0; call < times; call++) {
            ample.get()
                    .uri(below + Routes.path(0, work, millis / times))
                    .retrieve()
                    .toBodilessEntity();
        }
    }
}
