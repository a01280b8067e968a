package io.github.deadline.internal.integration.idempotency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.awaitility.Awaitility.await;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.integration.idempotency.KeyTable.Claim;
import io.github.deadline.internal.integration.idempotency.KeyTable.Earlier;
import io.github.deadline.properties.IdempotencyProperties;
import io.github.deadline.testing.TestSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyTableTests {

    private static final Claim FIRST = new Claim("id", null, "ann", "payload", 1);
    private static final Claim SECOND = new Claim("id", null, "ann", "payload", 2);
    private static final Answer CREATED = new Answer(Answer.Kind.ANSWERED, 201, "A: é\n", new byte[] {0, -1, '\''});

    private TestDatabase database;
    private Connection connection;

    @AfterEach
    void close() throws SQLException {
        if (connection != null) {
            connection.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anExpiredLeaseIsNeverTakenOverButItsOwnerMayStillAnswer(Engine engine) throws Exception {
        KeyTable table = open(engine, "idempotency.lease=1ms");
        assertThat(table.claim(FIRST)).isEmpty();
        await().until(() -> !table.claim(SECOND).orElseThrow().leased());
        table.complete(FIRST, CREATED);
        assertThat(table.claim(SECOND).orElseThrow().answer())
                .usingRecursiveComparison()
                .isEqualTo(CREATED);
    }

    @ParameterizedTest
    @EnumSource
    void aFormerOwnerCannotTouchTheKeysNextUse(Engine engine) throws Exception {
        KeyTable table = open(engine);
        table.claim(FIRST);
        database.execute("UPDATE deadline_idempotency SET expires_at = 1");
        assertThat(table.claim(SECOND)).isEmpty();
        table.complete(FIRST, CREATED);
        table.endLease(FIRST);
        table.free(FIRST);
        assertThat(table.claim(FIRST)).hasValue(new Earlier("ann", "payload", true, null));
    }

    @ParameterizedTest
    @EnumSource
    void aSessionsTimeZoneChangesNoLease(Engine engine) throws Exception {
        KeyTable table = open(engine);
        setTimeZone("-11:00");
        table.claim(FIRST);
        for (String zone : new String[] {"+00:00", "+11:00"}) {
            setTimeZone(zone);
            assertThat(table.claim(SECOND).orElseThrow().leased()).isTrue();
        }
        try (var row = connection.createStatement().executeQuery("SELECT lease_until FROM deadline_idempotency")) {
            row.next();
            assertThat(row.getLong(1) - System.currentTimeMillis()).isBetween(0L, 61_000L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPurgeDeletesOnlyWhatIsPastItsRetention(Engine engine) throws Exception {
        KeyTable table = open(engine);
        table.claim(FIRST);
        database.execute(IntStream.range(0, 501)
                .mapToObj(index -> "('" + index + "', '', 0, 'RUNNING', 0, 1, NULL, NULL, NULL)")
                .collect(Collectors.joining(",", "INSERT INTO deadline_idempotency VALUES ", "")));
        assertThat(table.purge()).isTrue();
        assertThat(table.purge()).isFalse();
        try (var rows =
                connection.createStatement().executeQuery("SELECT MAX(id), COUNT(*) FROM deadline_idempotency")) {
            rows.next();
            assertThat(rows.getString(1) + " " + rows.getInt(2)).isEqualTo("id 1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void instancesThatStartAndClaimTogetherAgreeOnOneOwnerAtATime(Engine engine) throws Exception {
        database = TestDatabase.create(engine);
        CyclicBarrier together = new CyclicBarrier(4);
        AtomicInteger owners = new AtomicInteger();
        AtomicInteger tokens = new AtomicInteger();
        AtomicLong fences = new AtomicLong();
        Callable<Void> instance = () -> {
            try (Connection own = database.connect()) {
                own.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                together.await();
                KeySchema.require(own, true);
                KeyTable table = new KeyTable(own, settings());
                // Two instances see each of two tokens.
                String token = "token" + tokens.incrementAndGet() % 2 + "-";
                for (int round = 0; round < 400; round++) {
                    Claim claim = new Claim(token + round, "id" + round, "ann", "payload", fences.incrementAndGet());
                    if (table.claim(claim).isEmpty()) {
                        owners.incrementAndGet();
                    }
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(4, instance))) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(owners).hasValue(400);
    }

    @Test
    void aTableOfAnotherFormatIsRefused() throws Exception {
        open(Engine.H2);
        database.execute("UPDATE deadline_idempotency_format SET version = 2");
        assertThatException()
                .isThrownBy(() -> KeySchema.require(connection, true))
                .withMessageContaining("format version 2");
    }

    @Test
    void aMissingTableIsAnsweredWithItsScript() throws Exception {
        connection = TestDatabase.create(Engine.H2).connect();
        assertThatException()
                .isThrownBy(() -> KeySchema.require(connection, false))
                .withMessageContaining("io/github/deadline/idempotency/schema-h2.sql");
    }

    @Test
    void settingsThatCouldRunARequestTwiceAreRefused() {
        assertThatException()
                .isThrownBy(() -> settings("idempotency.retention=30s"))
                .withStackTraceContaining("'retention' must be longer than the 'lease'");
        assertThatException()
                .isThrownBy(
                        () -> settings("idempotency.routes[0].pattern=/orders", "idempotency.routes[0].methods=PSOT"))
                .withStackTraceContaining("'methods' must list");
    }

    private KeyTable open(Engine engine, String... settings) throws SQLException {
        database = TestDatabase.create(engine);
        connection = database.connect();
        KeySchema.require(connection, true);
        return new KeyTable(connection, settings(settings));
    }

    private void setTimeZone(String zone) throws SQLException {
        String set = Dialect.of(connection) == Dialect.MARIADB ? "SET time_zone = '" : "SET TIME ZONE '";
        connection.createStatement().execute(set + zone + "'");
    }

    private static IdempotencyProperties settings(String... values) {
        return TestSettings.bind(values).idempotency();
    }
}
