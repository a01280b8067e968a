package io.github.deadline.sample.demo;

import io.github.deadline.sample.demo.rig.Service;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.springframework.util.function.ThrowingSupplier;

/** Requests with headers of the test's choice, and no tracing. */
final class Http {

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Http() {}

    /** The status of the reply. {@code headers} are names and values in turn. */
    static int get(Service service, String path, String... headers) {
        return send(HttpRequest.newBuilder(URI.create("http://" + service.address() + path))
                        .headers(headers))
                .statusCode();
    }

    static String header(Service service, String path, String name) {
        return send(HttpRequest.newBuilder(URI.create("http://" + service.address() + path)))
                .headers()
                .firstValue(name)
                .orElseThrow();
    }

    static String actuator(Service service, String endpoint) {
        return send(HttpRequest.newBuilder(service.actuator(endpoint))).body();
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        // Not sendAsync: on two cores that starts a thread for each call.
        return ThrowingSupplier.of(() -> CLIENT.send(
                        request.timeout(Duration.ofSeconds(60)).build(), HttpResponse.BodyHandlers.ofString()))
                .get();
    }
}
