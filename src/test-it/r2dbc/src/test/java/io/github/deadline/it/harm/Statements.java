package io.github.deadline.it.harm;

import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.Result;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Runs the statements that a request names, in the ways that applications do. It knows nothing of the starter. */
@RestController
@RequestMapping("/{route}")
class Statements {

    private final ConnectionFactory pool;
    private final DatabaseClient database;
    private final TransactionalOperator transaction;
    private final int broker;
    private final Map<String, Mono<String>> cache = new ConcurrentHashMap<>();

    /** Stands in for a timeout, so that a test can choose the moment. */
    final Sinks.One<String> impatience = Sinks.one();

    Statements(
            ConnectionFactory pool,
            DatabaseClient database,
            ReactiveTransactionManager transactions,
            @Value("${broker.port}") int broker) {
        this.pool = pool;
        this.database = database;
        this.transaction = TransactionalOperator.create(transactions);
        this.broker = broker;
    }

    @RequestMapping("/each")
    Mono<String> each(ServerWebExchange exchange) {
        return run(exchange, "sql");
    }

    @RequestMapping("/cached")
    Mono<String> cached(ServerWebExchange exchange) {
        return cache.computeIfAbsent(
                exchange.getRequest().getURI().getRawQuery(),
                query -> run(exchange, "sql").cache());
    }

    @RequestMapping("/transaction")
    Mono<String> transaction(ServerWebExchange exchange) {
        return transaction.transactional(run(exchange, "sql"));
    }

    @RequestMapping("/cleans-up")
    Mono<String> cleansUp(ServerWebExchange exchange) {
        return transaction(exchange)
                .onErrorResume(failure -> run(exchange, "then").then(Mono.error(failure)));
    }

    @RequestMapping("/swallows")
    Mono<String> swallows(ServerWebExchange exchange) {
        return transaction.transactional(run(exchange, "sql").onErrorComplete().then(run(exchange, "then")));
    }

    @RequestMapping("/swallows-and-sends")
    Mono<String> swallowsAndSends(ServerWebExchange exchange, String id) {
        Mono<String> send = Mono.fromCallable(() -> {
                    Broker.write(broker, id, "sent", 100);
                    return "sent";
                })
                .subscribeOn(Schedulers.boundedElastic());
        return transaction.transactional(
                run(exchange, "sql").onErrorComplete().then(send).then(run(exchange, "then")));
    }

    @RequestMapping("/gives-up")
    Mono<String> givesUp(ServerWebExchange exchange) {
        return run(exchange, "sql").or(impatience.asMono());
    }

    /** On one connection with no help from Spring, which cancels each publisher after its first value. */
    @RequestMapping("/by-hand")
    Mono<String> byHand(ServerWebExchange exchange) {
        return Mono.usingWhen(
                pool.create(),
                connection -> byHand(connection, exchange, "sql")
                        .onErrorResume(
                                failure -> byHand(connection, exchange, "then").then(Mono.error(failure))),
                Connection::close);
    }

    /** Writes two rows with one statement that has two bindings. */
    @RequestMapping("/batch")
    Mono<String> batch(ServerWebExchange exchange, String insert) {
        return database.inConnectionMany(connection -> Flux.from(connection
                                .createStatement(insert)
                                .bind(0, "first")
                                .add()
                                .bind(0, "second")
                                .execute())
                        .concatMap(Result::getRowsUpdated))
                .then(run(exchange, "sql"));
    }

    /** Runs a write with one parameter, and takes its result in the way that {@code reading} names. */
    @RequestMapping("/binds")
    Mono<String> binds(ServerWebExchange exchange, String write, String id, String reading) {
        DatabaseClient.GenericExecuteSpec spec = database.sql(write).bind(0, id);
        Mono<?> written = switch (reading) {
            case "count" -> spec.fetch().rowsUpdated();
            case "first" -> spec.map(row -> String.valueOf(row.get(0))).first();
            case "keys" ->
                spec.filter(statement -> statement.returnGeneratedValues("n"))
                        .map(row -> String.valueOf(row.get(0)))
                        .one();
            case "segments" ->
                spec.flatMap(result -> result.flatMap(segment -> Mono.empty())).then();
            case "filtered" ->
                spec.flatMap(result -> result.filter(Result.UpdateCount.class::isInstance)
                                .getRowsUpdated())
                        .then();
            default -> spec.flatMap(unread -> Mono.empty()).then();
        };
        return written.then(run(exchange, "sql"));
    }

    /** As {@link #byHand}, after a write with one parameter. */
    @RequestMapping("/binds-by-hand")
    Mono<String> bindsByHand(ServerWebExchange exchange, String write, String id) {
        return database.inConnection(connection -> Mono.from(
                        connection.createStatement(write).bind(0, id).execute())
                .flatMap(result -> Mono.from(result.getRowsUpdated()))
                .then(byHand(connection, exchange, "sql")));
    }

    /** The connection is closed before the rows are read. */
    @RequestMapping("/reads-later")
    Mono<String> readsLater(String sql) {
        return Flux.usingWhen(
                        pool.create(),
                        connection -> connection.createStatement(sql).execute(),
                        Connection::close)
                .flatMap(result -> result.map(row -> String.valueOf(row.get(0))))
                .collect(Collectors.joining(","));
    }

    @RequestMapping("/first")
    Mono<String> first(String sql) {
        return database.sql(sql).map(row -> String.valueOf(row.get(0))).first();
    }

    @RequestMapping("/side-by-side")
    Mono<String> sideBySide(ServerWebExchange exchange) {
        return transaction.transactional(Flux.fromIterable(statements(exchange, "sql"))
                .flatMap(this::run)
                .collect(Collectors.joining(",")));
    }

    @RequestMapping("/fans-out")
    Mono<Long> fansOut(String sql) {
        return Flux.range(0, 10).flatMap(n -> run(sql)).count();
    }

    private Mono<String> run(ServerWebExchange exchange, String parameter) {
        return Flux.fromIterable(statements(exchange, parameter))
                .concatMap(this::run)
                .collect(Collectors.joining(","));
    }

    private Flux<String> run(String sql) {
        return database.sql(sql).map(row -> String.valueOf(row.get(0))).all();
    }

    private static Mono<String> byHand(Connection connection, ServerWebExchange exchange, String parameter) {
        return Flux.fromIterable(statements(exchange, parameter))
                .concatMap(sql -> Mono.from(connection.createStatement(sql).execute())
                        .flatMap(result -> Mono.from(result.getRowsUpdated())))
                .then(Mono.just("done"));
    }

    private static List<String> statements(ServerWebExchange exchange, String parameter) {
        return exchange.getRequest().getQueryParams().getOrDefault(parameter, List.of());
    }
}
