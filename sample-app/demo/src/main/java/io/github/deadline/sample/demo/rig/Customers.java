package io.github.deadline.sample.demo.rig;

import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * People who use one service.
 *
 * @param budget what each of their requests asks for
 * @param patience when they hang up
 */
public record Customers(Service service, Duration budget, Duration patience) {

    public CompletableFuture<Visit> get(String path) {
        return get(path, System.nanoTime());
    }

    /** A request that was due at {@code intendedNanos}, on {@link System#nanoTime}. */
    public CompletableFuture<Visit> get(String path, long intendedNanos) {
        return send(request(path), intendedNanos);
    }

    /** Any other request, with a JSON body. */
    public CompletableFuture<Visit> send(String method, String path, String json) {
        return send(
                request(path)
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(json)),
                System.nanoTime());
    }

    /** Orders one seat at {@code venue}, with the customer's name as the idempotency key. */
    public CompletableFuture<Visit> order(Venue venue, String customer) {
        String basket = "{\"customer\":\"" + customer + "\",\"seats\":1}";
        return send(
                request(venue.event() + "/orders")
                        .header("Content-Type", "application/json")
                        .header("Idempotency-Key", '"' + customer + '"')
                        .POST(HttpRequest.BodyPublishers.ofString(basket)),
                System.nanoTime());
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + service.address() + path));
    }

    private CompletableFuture<Visit> send(HttpRequest.Builder request, long intendedNanos) {
        long start = nowMicros() - (System.nanoTime() - intendedNanos) / 1000;
        String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        String traceId = id + id;
        request.header("traceparent", "00-" + traceId + "-" + id + "-01")
                .header("Deadline-Remaining-Ms", Long.toString(budget.toMillis()))
                .timeout(patience);
        return Loopback.send(request.build())
                .handle((reply, failure) -> failure == null
                        ? new Visit(traceId, start, nowMicros(), budget.toMillis(), reply.statusCode(), reply.body())
                        : new Visit(
                                traceId, start, nowMicros(), budget.toMillis(), Visit.NO_REPLY, failure.toString()));
    }

    private static long nowMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }
}
