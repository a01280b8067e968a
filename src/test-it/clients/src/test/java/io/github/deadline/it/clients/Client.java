package io.github.deadline.it.clients;

import java.net.URI;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientRequestException;

/**
 * One cell of the matrix: a client on a transport, with the callee that it is set up for.
 *
 * @param get sends a header left over from an earlier hop, as code that copies headers does
 * @param failure the family of its exceptions for a call that got no whole answer
 */
record Client(
        String name,
        Callee callee,
        Function<URI, String> get,
        BiFunction<URI, Resource, String> post,
        Class<? extends RuntimeException> failure) {

    static final String STALE_BUDGET = "999999";

    static Client of(String transport, Callee callee, RestTemplate template) {
        HttpHeaders stale = new HttpHeaders();
        stale.set(Callee.REMAINING, STALE_BUDGET);
        return new Client(
                "RestTemplate, " + transport,
                callee,
                uri -> template.exchange(uri, HttpMethod.GET, new HttpEntity<>(stale), String.class)
                        .getBody(),
                (uri, body) -> template.postForObject(uri, body, String.class),
                RestClientException.class);
    }

    static Client of(String transport, Callee callee, RestClient client) {
        return new Client(
                "RestClient, " + transport,
                callee,
                uri -> client.get()
                        .uri(uri)
                        .header(Callee.REMAINING, STALE_BUDGET)
                        .retrieve()
                        .body(String.class),
                (uri, body) -> client.post().uri(uri).body(body).retrieve().body(String.class),
                RestClientException.class);
    }

    static Client of(String transport, Callee callee, WebClient client) {
        return new Client(
                "WebClient, " + transport,
                callee,
                uri -> client.get()
                        .uri(uri)
                        .header(Callee.REMAINING, STALE_BUDGET)
                        .retrieve()
                        .bodyToMono(String.class)
                        .block(),
                (uri, body) -> client.post()
                        .uri(uri)
                        .bodyValue(body)
                        .retrieve()
                        .bodyToMono(String.class)
                        .block(),
                WebClientRequestException.class);
    }

    String get(URI uri) {
        return get.apply(uri);
    }

    String post(URI uri, Resource body) {
        return post.apply(uri, body);
    }

    /** A TLS handshake that the pool began goes on without the call, until the transport's own timeout. */
    boolean connectsForItsPool() {
        return is("https") && (is("Reactor") || is("Jetty h2"));
    }

    boolean is(String part) {
        return toString().contains(part);
    }

    @Override
    public String toString() {
        return name + ", " + callee.scheme();
    }
}
