package io.github.deadline.benchmarks.overload;

import io.github.deadline.benchmarks.overload.Call.Outcome;
import io.github.deadline.benchmarks.overload.Call.Reply;
import io.github.deadline.fixtures.OpenLoop;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Plays a scenario against the instances of one application, in turn. A caller hangs up when its budget ends. */
final class Callers {

    private static final int MOST_CONNECTIONS = 16_000;
    private static final Duration BACK_OFF = Duration.ofMillis(50);

    private final Scenario scenario;
    private final long start;
    private final ConnectionProvider connections = ConnectionProvider.builder("callers")
            .maxConnections(MOST_CONNECTIONS)
            .lifo()
            .build();
    private final List<HttpClient> clients;
    private final AtomicInteger sent = new AtomicInteger();

    Callers(Scenario scenario, List<Integer> ports, long start) {
        this.scenario = scenario;
        this.start = start;
        this.clients = ports.stream()
                .map(port -> HttpClient.create(connections)
                        .host("127.0.0.1")
                        .port(port)
                        .disableRetry(true))
                .toList();
    }

    CompletableFuture<List<Reply>> play(List<Call> schedule) {
        return OpenLoop.play(
                        start,
                        schedule,
                        Callers::offset,
                        call -> send(call, start + offset(call), 1).toFuture())
                .whenComplete((replies, failure) -> connections.disposeLater().subscribe());
    }

    private static long offset(Call call) {
        return (long) (call.at() * 1e9);
    }

    private Mono<Reply> send(Call call, long due, int attempt) {
        Duration left = Duration.ofMillis(call.budgetMillis()).minusNanos(System.nanoTime() - due);
        boolean database = call.route() != Call.NO_DATABASE;
        return clients.get(sent.getAndIncrement() % clients.size())
                .headers(headers -> headers.set("Deadline-Remaining-Ms", left.toMillis()))
                .request(call.work().writes() ? HttpMethod.POST : HttpMethod.GET)
                .uri(call.path())
                .responseSingle((response, body) ->
                        body.then(Mono.just(response.status().code() == 200 ? Outcome.ANSWERED : Outcome.REFUSED)))
                .onErrorReturn(Outcome.REFUSED)
                .timeout(left, Mono.just(Outcome.ABANDONED))
                .map(outcome -> reply(call, outcome, due))
                .flatMap(reply -> reply.isGood() || !database || attempt == scenario.attempts
                        ? Mono.just(reply)
                        : Mono.delay(BACK_OFF).flatMap(tick -> send(call, System.nanoTime(), attempt + 1)));
    }

    private Reply reply(Call call, Outcome outcome, long due) {
        long now = System.nanoTime();
        double millis = (now - due) / 1e6;
        return new Reply(call, millis > call.budgetMillis() ? Outcome.ABANDONED : outcome, millis, (now - start) / 1e9);
    }
}
