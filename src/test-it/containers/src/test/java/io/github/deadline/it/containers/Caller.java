package io.github.deadline.it.containers;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Another service on the same host. */
record Caller(int port) {

    static final long AMPLE = 60_000;

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    CompletableFuture<HttpResponse<String>> get(long budgetMillis, String path, String... headers) {
        HttpRequest.Builder request = request(budgetMillis, path);
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    CompletableFuture<HttpResponse<String>> post(long budgetMillis, String path, String body) {
        return send(
                request(budgetMillis, path).header("Content-Type", "text/plain").POST(BodyPublishers.ofString(body)));
    }

    private HttpRequest.Builder request(long budgetMillis, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Deadline-Remaining-Ms", Long.toString(budgetMillis))
                .timeout(Duration.ofMillis(AMPLE));
    }

    private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString());
    }
}
