package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.test.ReadBehaviours;
import io.github.deadline.test.WriteBehaviours;
import io.r2dbc.spi.Result;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;

/** Adds the cases that wait behind a table lock: a first write in auto-commit, and every integration's behaviours. */
abstract class R2dbcWriteContract extends R2dbcContract implements ReadBehaviours, WriteBehaviours {

    /** Keeps every use of the ledger waiting. */
    abstract String tableLock();

    /** Counts the statements that wait for such a lock. */
    abstract String waiters();

    @Override
    public BeanFactory application() {
        return app.context(Setup.DEFAULTS);
    }

    /** R2DBC shares its phase with JDBC. */
    @Override
    public String integrationName() {
        return "sql";
    }

    @Override
    public AutoCloseable stall() throws SQLException {
        return lockTable();
    }

    @Override
    public void read(String id) {
        String sql = "select '%s' from entry where id = 'warm' limit 1".formatted(id);
        assertThat(database().sql(sql).map(row -> row.get(0)).one().block()).isEqualTo(id);
    }

    /** A batch is awaited, where a single statement behind the lock would be taken back. */
    @Override
    public void write(String id) {
        database()
                .inConnectionMany(connection -> Flux.from(connection
                                .createBatch()
                                .add(insert(id, "order"))
                                .execute())
                        .concatMap(Result::getRowsUpdated))
                .blockLast();
    }

    @Override
    public boolean isWritten(String id) throws SQLException {
        return count("select count(*) from entry where id = '" + id + "'") == 1;
    }

    @Override
    public void lateWork() {
        read("late");
    }

    @ParameterizedTest
    @ValueSource(strings = {"count", "segments", "filtered"})
    void aFirstWriteBehindATableLockIsUndone(String reading) throws SQLException {
        assertUndone(id -> binds(order(), id, reading));
    }

    @Test
    void aWriteThatBeatsItsCancelStandsAndItsConnectionsNextStatementIsSpared() throws Exception {
        String id = Ledger.newId();
        // Sent at once, this would be running when the cancel arrives.
        String next = slowInsert(id, "next", 2);

        Reply reply = beatCancel(Duration.ofSeconds(2), path("/binds-by-hand", next) + bound(order(), id));

        assertThat(reply.status()).as("%s", reply).isEqualTo(200);
        ledger.awaitSteps(id, "order", "next");
    }

    /** Frees the request's write once its cancel is on the way, and holds that cancel up for {@code delay}. */
    Reply beatCancel(Duration delay, String path) throws Exception {
        CompletableFuture<Reply> reply;
        fillPool();
        try (Connection locker = lockTable()) {
            int opened = network.accepted();
            network.delayNewConnections(delay);
            reply = start(path);
            await().pollInterval(POLL).until(() -> network.accepted() > opened);
        } finally {
            network.restore();
        }
        return reply.get(30, TimeUnit.SECONDS);
    }

    void assertUndone(Function<String, String> path) throws SQLException {
        String id = Ledger.newId();
        try (Connection locker = lockTable()) {
            Reply reply = timed("GET", path.apply(id));

            assertThat(reply.status()).as("%s", reply).isIn(503, 504);
            assertThat(reply.header("Deadline-Effects")).isEqualTo("none");
            awaitCount(waiters(), 0);
        }
        assertThat(ledger.steps(id)).isEmpty();
    }

    /** The lock is held until well after the write is due. */
    void assertAwaited(String path) throws Exception {
        CompletableFuture<Reply> reply;
        try (Connection locker = lockTable()) {
            reply = start(path);
            await().during(Duration.ofSeconds(1)).until(() -> !reply.isDone());
        }
        assertThat(reply.get(30, TimeUnit.SECONDS).status()).isEqualTo(200);
    }

    /** Returns once the write waits for the lock. A busy machine can get a request stopped before it has sent that. */
    private CompletableFuture<Reply> start(String path) {
        for (int tries = 1; ; tries++) {
            CompletableFuture<Reply> reply = caller().start("GET", path);
            await().pollInterval(POLL).until(() -> reply.isDone() || count(waiters()) == 1);
            if (!reply.isDone() || tries == 5) {
                return reply;
            }
        }
    }

    /** Afterwards only a cancel opens a connection. */
    private void fillPool() {
        Flux.fromIterable(borrowAll())
                .concatMap(connection -> connection.close())
                .blockLast();
    }

    private DatabaseClient database() {
        return application().getBean(DatabaseClient.class);
    }

    private Connection lockTable() throws SQLException {
        Connection locker = ledger.database().connect();
        locker.setAutoCommit(false);
        locker.createStatement().execute(tableLock());
        return locker;
    }

    String order() {
        return "insert into entry (id, step) values (" + parameter() + ", 'order')";
    }

    static String binds(String write, String id, String reading) {
        return "/binds?reading=" + reading + bound(write, id);
    }

    private static String bound(String write, String id) {
        return "&write=" + encode(write) + "&id=" + id;
    }
}
