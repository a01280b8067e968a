package io.github.deadline.benchmarks.overload;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** A service without the starter. It finishes every call, in order, whether or not the caller is still there. */
final class ThirdParty implements AutoCloseable {

    /** When each of its workers is next free. */
    private final PriorityQueue<Long> freeAt = new PriorityQueue<>();

    private final DisposableServer server;

    ThirdParty(int workers) {
        IntStream.range(0, workers).forEach(worker -> freeAt.add(System.nanoTime()));
        this.server = HttpServer.create()
                .host("127.0.0.1")
                .route(routes -> routes.get("/{kind}/{millis}", (request, response) -> {
                    long nanos = Long.parseLong(requireNonNull(request.param("millis"))) * 1_000_000;
                    long wait = "queued".equals(request.param("kind")) ? queue(nanos) : nanos;
                    return response.sendString(
                            Mono.delay(Duration.ofNanos(wait)).map(tick -> "done"));
                }))
                .bindNow();
    }

    int port() {
        return server.port();
    }

    private synchronized long queue(long nanos) {
        long now = System.nanoTime();
        long done = Math.max(now, freeAt.remove()) + nanos;
        freeAt.add(done);
        return done - now;
    }

    @Override
    public void close() {
        server.disposeNow();
    }
}
