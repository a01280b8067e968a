package io.github.deadline.sample.demo;

import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Venue.Condition;
import io.github.deadline.sample.demo.rig.Visit;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The drill's faults: the traffic that meets each, how it is staged, and what the reports must say of it. */
@SuppressWarnings("ImmutableEnumChecker") // A cause is a record of strings and an unmodifiable list.
enum Fault {
    DATABASE_DOWN(
            10,
            "/events/1",
            new Cause(
                    Cause.STOPPED,
                    "pool",
                    List.of("refused"),
                    "cannot-connect: .*refused.*",
                    "PoolCannotConnect",
                    Cause.LOSING + "|PoolWaitLong")) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) {
            database.server().stop();
            return database.server()::start;
        }
    },
    TABLE_LOCK(
            10,
            "/events/1",
            new Cause(
                    Cause.STOPPED,
                    "sql|pool",
                    List.of("from events where id = ?", "EventRepository.find"),
                    "slower-queries: .*",
                    Cause.LOSING,
                    "PoolWaitLong")) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) throws SQLException {
            return holding(database, "lock table events");
        }
    },
    LEAKED_CONNECTION(
            10,
            "/events/1",
            new Cause(
                    Cause.STOPPED,
                    "pool",
                    List.of("none lent for", "EventRepository.find"),
                    "none-returned: .*leak.*GET /drill/leak.*",
                    Cause.LOSING,
                    "PoolWaitLong")) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) {
            Customers careless = new Customers(shop.inventory(), PATIENCE, PATIENCE);
            for (int leak = 0; leak < Shop.POOL_SIZE; leak++) {
                careless.get("/drill/leak").join();
            }
            return () -> careless.send("DELETE", "/drill/leak", "").join();
        }
    },
    SLOW_QUERY(
            2,
            "/events/1",
            new Cause(
                    "timed-out-running",
                    "sql",
                    List.of("select pg_sleep(?)", "EventRepository.find"),
                    Cause.NOT_THE_POOL + "|slower-queries: .*",
                    "RequestsTimingOut",
                    "")) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) {
            shop.inventory().database(Duration.ofSeconds(20), Shop.POOL_SIZE);
            return () -> {};
        }
    },
    MORE_TRAFFIC(
            80,
            "/events/1",
            new Cause(
                    Cause.STOPPED,
                    "pool",
                    List.of("pool"),
                    "more-traffic: .*",
                    "RequestsShed",
                    "RequestsTimingOut|PoolWaitLong")),
    HUNG_DEPENDENCY(
            5,
            "/events/1/price",
            new Cause(
                    "timed-out-running|shed",
                    "http",
                    List.of("arena", "GET /prices/", "VenueClient.price"),
                    Cause.NOT_THE_POOL,
                    Cause.LOSING,
                    "")) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) {
            return arena(shop, Condition.taking(20_000));
        }
    },
    SLOW_CACHE(
            5,
            "/drill/cached",
            new Cause(
                    "timed-out-running",
                    "handler",
                    List.of("TroubleController.askCache"),
                    Cause.NOT_THE_POOL,
                    "RequestsTimingOut",
                    "")),
    RETRY_STORM(
            8,
            "/drill/insistent",
            new Cause(
                    "timed-out-running|shed",
                    "http",
                    List.of("arena", "TroubleController.askArena", "status 500"),
                    Cause.NOT_THE_POOL,
                    "RetryAmplification",
                    Cause.LOSING)) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) {
            return arena(shop, new Condition(Duration.ofMillis(200), 1));
        }
    },
    OPEN_BREAKER(
            10,
            "/drill/offer",
            new Cause("degraded", ".*", List.of("offers"), Cause.NOT_THE_POOL, "AnswersLateOrDegraded", "")) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) {
            return arena(shop, Condition.DEAD);
        }
    },
    BUSY_CPU(
            4,
            "/drill/seating-plan",
            new Cause(
                    Cause.STOPPED + "|expired-on-arrival",
                    "handler|arrival",
                    List.of("TroubleController.draw"),
                    Cause.NOT_THE_POOL,
                    Cause.LOSING,
                    "")),
    FULL_EXECUTOR(
            20,
            "/drill/ticket",
            new Cause(
                    "timed-out-queued|shed|answered-late",
                    "executor",
                    List.of("executor", "printers"),
                    Cause.NOT_THE_POOL,
                    Cause.LOSING,
                    "AnswersLateOrDegraded")),
    STUCK_WRITE(
            2,
            "/events/1/reservations",
            new Cause(
                    "timed-out-running",
                    "sql",
                    List.of("update events set seats_left", "EventRepository.reserve"),
                    Cause.NOT_THE_POOL + "|slower-queries: .*",
                    "RequestsTimingOut",
                    "")) {
        @Override
        AutoCloseable stage(Shop shop, TestDatabase database) throws SQLException {
            return holding(database, "update events set seats_left = seats_left where id = 1");
        }

        @Override
        CompletableFuture<Visit> send(Customers customers) {
            return customers.send("POST", path, "{\"seats\":1}");
        }
    };

    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** It is in each request's query and in one statement, and must be in no report. */
    static final String SECRET = "hunter2";

    final int perSecond;
    final String path;
    final Cause cause;

    Fault(int perSecond, String path, Cause cause) {
        this.perSecond = perSecond;
        this.path = path;
        this.cause = cause;
    }

    /** Closing the result ends the fault. For some, their traffic is all that it takes. */
    AutoCloseable stage(Shop shop, TestDatabase database) throws SQLException {
        return () -> {};
    }

    CompletableFuture<Visit> send(Customers customers) {
        return customers.get(path + "?note=" + SECRET);
    }

    /** The name by which reports know its route. */
    String route() {
        return path.replace("/1", "/{id}");
    }

    private static AutoCloseable arena(Shop shop, Condition condition) {
        shop.arena().become(condition);
        return () -> shop.arena().become(Condition.HEALTHY);
    }

    /** A transaction that has run {@code sql} and keeps its locks. */
    private static Connection holding(TestDatabase database, String sql) throws SQLException {
        Connection connection = database.connect();
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return connection;
    }
}
