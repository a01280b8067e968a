package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * What each request has written, to the database or to a stand-in. It reads through a connection of its own, so that
 * the starter sees nothing of the test.
 */
final class Ledger implements AutoCloseable {

    private static final int TRIES = 3;

    /** A write that was in flight when its request failed has landed by then. */
    private static final Duration SETTLING = Duration.ofMillis(1200);

    private final TestDatabase database;
    private final Connection connection;
    private final Map<String, List<String>> elsewhere = new HashMap<>();

    Ledger(Engine engine) throws SQLException {
        database = TestDatabase.create(engine);
        database.execute("create table entry (n serial primary key, id varchar(40), step varchar(40))");
        connection = database.connect();
    }

    static String newId() {
        return UUID.randomUUID().toString();
    }

    TestDatabase database() {
        return database;
    }

    /** Records a write that a stand-in has taken. */
    synchronized void note(String id, String step) {
        elsewhere.computeIfAbsent(id, key -> new ArrayList<>()).add(step);
    }

    synchronized List<String> steps(String id) {
        List<String> steps = new ArrayList<>(elsewhere.getOrDefault(id, List.of()));
        try (PreparedStatement query = connection.prepareStatement("select step from entry where id = ?")) {
            query.setString(1, id);
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    steps.add(rows.getString(1));
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return steps;
    }

    void assertFinishes(Setup setup, Exchange exchange, String... all) throws Exception {
        assertFinishes(setup, exchange, 200, all);
    }

    /**
     * Demands the answer and all of the writes. A busy machine can get a request stopped before its first write, so one
     * that was stopped having changed nothing is sent again.
     */
    void assertFinishes(Setup setup, Exchange exchange, int status, String... all) throws Exception {
        for (int tries = 1; ; tries++) {
            String id = newId();
            Reply reply = exchange.send(id);
            if (reply.status() == status) {
                awaitSteps(id, all);
                return;
            }
            Thread.sleep(SETTLING.toMillis());
            assertStoppedCleanly(setup, id, reply);
            assertThat(tries).as("stopped each time: %s", reply).isLessThan(TRIES);
        }
    }

    /** Sends requests all at once. Each has all of its writes, or none of them and an error. */
    void assertBurstIsWhole(Setup setup, Caller caller, String path, int size, String... all) throws Exception {
        Map<String, CompletableFuture<Reply>> replies = new HashMap<>();
        for (int i = 0; i < size; i++) {
            String id = newId();
            replies.put(id, caller.start("POST", path + "?id=" + id));
        }
        replies.values().forEach(CompletableFuture::join);
        Thread.sleep(setup == Setup.STOCK ? 0 : SETTLING.toMillis());
        replies.forEach((id, reply) -> assertAllOrNothing(setup, id, reply.join(), all));
        assertThat(replies.values()).anyMatch(reply -> reply.join().status() == 200);
    }

    void assertAllOrNothing(Setup setup, String id, Reply reply, String... all) {
        if (reply.status() == 200) {
            awaitSteps(id, all);
        } else {
            assertStoppedCleanly(setup, id, reply);
        }
    }

    void assertStoppedCleanly(Setup setup, String id, Reply reply) {
        assertThat(setup).as("the control got %s", reply).isNotEqualTo(Setup.STOCK);
        assertThat(steps(id)).as("writes left by %s", reply).isEmpty();
        assertThat(reply.status()).as("%s", reply).isIn(503, 504);
    }

    void awaitSteps(String id, String... all) {
        await().dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(8))
                .untilAsserted(() -> assertThat(steps(id)).containsExactlyInAnyOrder(all));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** Sends one request, whose writes carry the given id. */
    interface Exchange {
        Reply send(String id) throws Exception;
    }
}
