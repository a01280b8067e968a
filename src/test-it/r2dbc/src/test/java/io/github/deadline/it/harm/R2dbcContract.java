package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TcpProxy;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import java.net.URLEncoder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What holds for Boot's own R2DBC pool on every database. A database's cases take turns at a pool of two. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class R2dbcContract {

    static final double STALL = 20;

    /** Past the deadline, and past the allowance of a step that began in time. */
    static final double LATE = 0.6;

    private static final Duration SOON = Duration.ofSeconds(8);
    static final Duration POLL = Duration.ofMillis(20);

    Ledger ledger;
    Twins app;
    private Broker broker;
    TcpProxy network;

    /** An application that closes Netty's global loops would stop the other database's. */
    @Configuration(proxyBeanMethods = false)
    static class OwnEventLoops {

        @Bean
        ReactorResourceFactory loops() {
            ReactorResourceFactory loops = new ReactorResourceFactory();
            loops.setUseGlobalResources(false);
            loops.setShutdownQuietPeriod(Duration.ZERO);
            return loops;
        }
    }

    abstract Engine engine();

    /** A query that gives one row after {@code seconds}. */
    abstract String sleep(double seconds);

    /** Counts the sleeps that the server is running. */
    abstract String sleepers();

    /** Creates {@code note(id)}, which inserts the step "noted", and {@code rate()}, which is declared read-only. */
    abstract String[] routines();

    abstract String lock();

    abstract String isLockFree();

    abstract String parameter();

    @BeforeAll
    void start() throws Exception {
        ledger = new Ledger(engine());
        broker = new Broker(ledger);
        network = TcpProxy.to(ledger.database().server().port());
        ledger.database().execute(routines());
        Map<String, Object> settings = Map.of(
                "spring.r2dbc.url", ledger.database().url(network).replace("jdbc:", "r2dbc:"),
                "spring.r2dbc.username", ledger.database().user(),
                "spring.r2dbc.pool.initial-size", 2,
                "spring.r2dbc.pool.max-size", 2,
                "broker.port", broker.port());
        // Applications that start side by side race to set up logging.
        synchronized (R2dbcContract.class) {
            app = new Twins(setup -> settings, List.of(Statements.class, OwnEventLoops.class));
        }
        app.warmedBy(path("/transaction", sleep(0), insert("warm", "up")));
        // The first cancel loads classes, and the first expiry a logger.
        caller().admitted("GET", path("/each", sleep(STALL)));
        nothingIsLeftBehind();
    }

    @AfterAll
    void stop() throws Exception {
        app.close();
        network.close();
        broker.close();
        ledger.close();
    }

    @AfterEach
    void nothingIsLeftBehind() {
        awaitCount(sleepers(), 0);
        await().atMost(SOON).pollDelay(Duration.ZERO).until(() -> borrowed() == 0);
    }

    @Test
    void stockBootRunsALateReadInFull() {
        assertThat(app.caller(Setup.STOCK).get(path("/each", sleep(LATE))).status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/each", "/transaction", "/by-hand", "/reads-later", "/first"})
    void aStalledReadEndsHereAndOnTheServer(String way) {
        assertStopped(timed("GET", path(way, sleep(STALL))));
    }

    @Test
    void aLateReadThatReactorCachesServesLaterRequests() {
        String path = path("/cached", sleep(LATE));
        caller().admitted("GET", path);

        assertThat(caller().patient().get(path).status()).isEqualTo(200);
    }

    @Test
    void readsSideBySideOnOneConnectionAllEnd() {
        assertStopped(timed("GET", path("/side-by-side", sleep(STALL), sleep(STALL))));
    }

    @Test
    void aReadOnlyRoutineDoesNotLiftTheDeadline() {
        assertStopped(timed("GET", path("/transaction", "select rate()", sleep(STALL))));
    }

    @Test
    void aStuckTransactionRollsBackWholeAndItsCleanUpIsWritten() {
        String id = Ledger.newId();
        Reply reply = timed(
                "POST", "/seen", path("/cleans-up", insert(id, "order"), sleep(STALL)) + then(insert(id, "audit")));
        assertThat(reply.status()).as("%s", reply).isEqualTo(504);
        ledger.awaitSteps(id, "audit");
    }

    @Test
    void aTransactionThatSwallowsACutDoesNotCommit() {
        String id = Ledger.newId();
        assertStopped(timed("POST", "/seen", path("/swallows", insert(id, "order"), sleep(STALL))));
        assertThat(ledger.steps(id)).isEmpty();
    }

    @Test
    void aRequestThatWritesElsewhereAfterASwallowedReadFinishes() {
        // A cancel that a busy machine is too slow for costs the transaction, so it gets further tries.
        String id = Stream.generate(Ledger::newId)
                .limit(3)
                .filter(next -> caller().post(path("/swallows-and-sends", sleep(1)) + then(insert(next, "order"))
                                        + "&id=" + next)
                                .status()
                        == 200)
                .findFirst()
                .orElseThrow();
        ledger.awaitSteps(id, "sent", "order");
    }

    @Test
    void aRequestThatHasWrittenFinishes() throws Exception {
        assertFinishes(
                id -> path("/each", insert(id, "order"), sleep(LATE), insert(id, "invoice")), "order", "invoice");
    }

    @Test
    void aRoutineThatMayWriteCountsAsAWrite() throws Exception {
        assertFinishes(
                id -> path("/each", "select note('" + id + "')", sleep(LATE), insert(id, "invoice")),
                "noted",
                "invoice");
    }

    @Test
    void aStatementWithSeveralBindingsCountsAsAWrite() throws Exception {
        assertFinishes(
                id -> path("/batch", sleep(LATE), insert(id, "last")) + "&insert="
                        + encode("insert into entry (id, step) values ('" + id + "', " + parameter() + ")"),
                "first",
                "second",
                "last");
    }

    @Test
    void aCleanUpOnTheConnectionThatWasCutIsNotHitByTheCancel() {
        String id = Ledger.newId();
        // A machine that is too slow to confirm the cancel costs the connection, so it gets further tries.
        for (int tries = 0; tries < 3 && ledger.steps(id).isEmpty(); tries++) {
            assertStopped(timed("GET", path("/by-hand", sleep(STALL)) + then(slowInsert(id, "audit", 0.3))));
        }
        ledger.awaitSteps(id, "audit");
    }

    @Test
    void theNextUserOfAConnectionNeverGetsTheCancel() {
        String id = Ledger.newId();
        List<CompletableFuture<Reply>> writes = new ArrayList<>();
        for (int round = 0; round < 8; round++) {
            CompletableFuture<Reply> read =
                    new Caller(caller().address(), 46 + round).start("GET", path("/each", sleep(0.045)));
            writes.add(caller().withoutBudget().start("POST", path("/each", slowInsert(id, "order", 0.04))));
            writes.add(caller().withoutBudget().start("POST", path("/each", slowInsert(id, "order", 0.04))));
            assertThat(read.join().status()).isIn(200, 503, 504);
        }
        assertThat(writes).allSatisfy(write -> assertThat(write.join().status()).isEqualTo(200));
        assertThat(ledger.steps(id)).hasSize(writes.size());
    }

    @Test
    void aWriteThatItsApplicationGaveUpOnIsNotCancelledForAnotherRequest() {
        String id = Ledger.newId();
        CompletableFuture<Reply> write =
                caller().withoutBudget().start("POST", path("/gives-up", slowInsert(id, "order", 1)));
        await().atMost(SOON).pollInterval(POLL).until(() -> write.isDone() || count(sleepers()) == 1);
        app.context(Setup.DEFAULTS).getBean(Statements.class).impatience.tryEmitValue("gave up");
        assertThat(write.join().status()).isEqualTo(200);
        assertThat(timed("GET", path("/each", sleep(STALL))).status()).isIn(503, 504);
        ledger.awaitSteps(id, "order");
    }

    @Test
    void aLockThatACutRequestHeldIsReleased() {
        assertStopped(timed("GET", path("/by-hand", lock(), sleep(STALL))));
        awaitCount(isLockFree(), 1);
    }

    @Test
    void theWaitForAFullPoolEndsWithTheBudget() {
        List<Connection> held = borrowAll();
        try {
            Reply reply = timed("GET", path("/each", "select 1"));
            assertThat(reply.status()).as("%s", reply).isIn(503, 504);
            assertThat(reply.header("Deadline-Exceeded")).isEqualTo("pool");
        } finally {
            Flux.fromIterable(held).concatMap(Connection::close).blockLast();
        }
    }

    @Test
    void aRequestMaySendMoreQueriesAtOnceThanThePoolHasConnections() {
        assertThat(caller().patient().get(path("/fans-out", sleep(0.01))).body())
                .isEqualTo("10");
    }

    @Test
    void aSurgeLeavesNoTurnAtTheGateBehind() {
        List<CompletableFuture<Reply>> surge = IntStream.range(0, 40)
                .mapToObj(n -> caller().start("GET", path("/first", sleep(0.1))))
                .toList();

        assertThat(surge).allSatisfy(reply -> assertThat(reply.join().status()).isIn(200, 503, 504));
        nothingIsLeftBehind();
        assertThat(caller().patient().get(path("/first", "select 7")).body()).isEqualTo("7");
    }

    @Test
    void aSilentNetworkCostsTheConnectionAndNoMore() {
        assertThat(caller().patient().get(path("/first", "select 7")).body()).isEqualTo("7");
        network.silence();
        try {
            assertThat(timed("GET", path("/each", "select 1")).status()).isIn(503, 504);
            await().atMost(SOON).until(() -> borrowed() == 0);
        } finally {
            network.restore();
        }
        assertThat(caller().patient().get(path("/first", "select 7")).body()).isEqualTo("7");
    }

    @Test
    void aStuckReadOfAPostIsEndedSinceItsWritesWouldBeSeen() {
        // A pause of the machine looks like a vendor's SDK, and the request then finishes.
        assertThat(IntStream.range(0, 5)
                        .anyMatch(tries ->
                                caller().post(path("/each", sleep(1.5))).status() == 504))
                .isTrue();
    }

    /** In a GET, where nothing is guessed, so that only a write that was seen can let it finish. */
    void assertFinishes(Function<String, String> path, String... steps) throws Exception {
        ledger.assertFinishes(Setup.DEFAULTS, id -> caller().get(path.apply(id)), steps);
    }

    static String insert(String id, String step) {
        return "insert into entry (id, step) values ('%s', '%s')".formatted(id, step);
    }

    static String path(String way, String... statements) {
        return Stream.of(statements).map(sql -> "sql=" + encode(sql)).collect(Collectors.joining("&", way + "?", ""));
    }

    String slowInsert(String id, String step, double seconds) {
        return "insert into entry (id, step) select '%s', '%s' from (%s) slow".formatted(id, step, sleep(seconds));
    }

    private static String then(String sql) {
        return "&then=" + encode(sql);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    Caller caller() {
        return app.caller(Setup.DEFAULTS);
    }

    Reply timed(String method, String path) {
        return timed(method, Setup.DEFAULTS.prefix(), path);
    }

    private Reply timed(String method, String route, String path) {
        long start = System.nanoTime();
        Reply reply = new Caller(app.origin(Setup.DEFAULTS) + route, Caller.SHORT_MILLIS).admitted(method, path);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(SOON);
        return reply;
    }

    private static void assertStopped(Reply reply) {
        assertThat(reply.status()).as("%s", reply).isIn(503, 504);
    }

    ConnectionPool pool() {
        return app.context(Setup.DEFAULTS).getBean(ConnectionPool.class);
    }

    List<Connection> borrowAll() {
        return Flux.range(0, 2)
                .concatMap(n -> Mono.<Connection>from(pool().create()))
                .collectList()
                .block();
    }

    private int borrowed() {
        return pool().getMetrics().orElseThrow().acquiredSize();
    }

    void awaitCount(String query, int expected) {
        await().atMost(SOON)
                .pollInterval(POLL)
                .untilAsserted(() -> assertThat(count(query)).as(query).isEqualTo(expected));
    }

    int count(String query) throws SQLException {
        try (var connection = ledger.database().connect();
                ResultSet row = connection.createStatement().executeQuery(query)) {
            row.next();
            return row.getInt(1);
        }
    }
}
