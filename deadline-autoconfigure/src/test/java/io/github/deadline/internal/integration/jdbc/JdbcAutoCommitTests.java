package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.internal.policy.sql.CancelPolicy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A request's first write is in auto-commit, and gets stuck. */
class JdbcAutoCommitTests {

    private static final String BLOCKED = "update items set n = 5 where id = 0";

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void insertBehindATableLockIsUndoneAndItsConnectionLivesOn(Engine engine) throws SQLException {
        try (Rig rig = Rig.on(engine)) {
            long session = rig.sessionId();
            try (Connection locker = rig.database.connect();
                    Statement lock = locker.createStatement()) {
                locker.setAutoCommit(false);
                lock.execute(engine == Engine.POSTGRESQL ? "lock table items" : "lock tables items write");
                // Nothing else would end an insert that is not cancelled.
                Rig.after(10_000, locker::close);

                try (var request = rig.post(BUDGET)) {
                    assertExpires(Phase.SQL, () -> insertAsMyBatisDoes(rig));
                }
                rig.awaitIdleServer();
            }

            assertThat(rig.inserted()).isEmpty();
            assertThat(rig.writes().arePossible()).isFalse();
            assertThat(rig.sessionId()).isEqualTo(session);
        }
    }

    @Test
    void writeThatBeatsASlowCancelStandsAndTheRequestFinishes() throws SQLException {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                Connection locker = rig.lockRow();
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.createStatement();
                var request = rig.post(BUDGET)) {
            int opened = rig.proxy.accepted();
            rig.proxy.delayNewConnections(Duration.ofMillis(1200));
            Rig.after(0, () -> {
                await().pollInterval(Duration.ofMillis(10)).until(() -> rig.proxy.accepted() > opened);
                locker.close();
                rig.proxy.restore();
            });

            assertThat(statement.executeUpdate(BLOCKED)).isOne();
            // Sent at once, this would be running when the cancel arrives.
            statement.execute("insert into items values (1, (" + rig.sleep(0.8) + "))");

            assertThat(rig.proxy.accepted()).isGreaterThan(opened);
            assertThat(rig.direct.queryForList("select n from items order by id", Integer.class))
                    .containsExactly(5, 7);
            assertThat(rig.writes().hasLastingEffect()).isTrue();
        }
    }

    @Test
    void connectionWhoseCancelWentUnansweredIsNotLentAgain() throws SQLException {
        try (Rig rig = Rig.on(Engine.POSTGRESQL, pool -> pool.addDataSourceProperty("cancelSignalTimeout", "1"));
                Connection locker = rig.lockRow()) {
            long session = rig.sessionId();
            int opened = rig.proxy.accepted();
            rig.proxy.delayNewConnections(Duration.ofSeconds(60));
            Rig.after(0, () -> {
                try (locker) {
                    await().atMost(Duration.ofSeconds(30))
                            .until(() -> rig.proxy.accepted() >= opened + CancelPolicy.MOST_CANCELS);
                    // The driver has then given up on the last cancel too.
                    Thread.sleep(1200);
                    rig.proxy.restore();
                }
            });

            try (var request = rig.post(BUDGET)) {
                assertThat(rig.jdbc.update(BLOCKED)).isOne();
            }

            assertThat(rig.sessionId()).isNotEqualTo(session);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void killThatArrivesAfterItsWriteSparesTheNextStatement(Engine engine) throws SQLException {
        try (Rig rig = Rig.on(engine);
                Connection locker = rig.lockRow();
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.createStatement()) {
            PhysicalConnection link = new PhysicalConnection(connection);
            link.aim();
            String waiting = "select count(*) from information_schema.processlist where db = database() and info = ?";
            String next = rig.sleep(1);
            CompletableFuture<Integer> both = CompletableFuture.supplyAsync(
                    () -> {
                        JdbcTemplate jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
                        jdbc.update(BLOCKED);
                        return jdbc.queryForObject(next, Integer.class);
                    },
                    task -> new Thread(task).start());
            await().until(() -> rig.direct.queryForObject(waiting, Integer.class, BLOCKED) == 1);

            // Holds the kill up between its last check and the server, as a network could.
            link.revoke(
                    statement,
                    () -> {
                        assertThatCode(locker::close).doesNotThrowAnyException();
                        await().until(() ->
                                both.isDone() || rig.direct.queryForObject(waiting, Integer.class, next) == 1);
                        return true;
                    },
                    new CancelPolicy(rig.runtime.clock()));

            assertThat(both).succeedsWithin(Duration.ofSeconds(20)).isEqualTo(7);
        }
    }

    @Test
    void answerIsAwaitedHoweverLate() throws SQLException {
        try (Rig rig = Rig.on(Engine.MARIADB)) {
            try (var request = rig.post(60_000)) {
                rig.insert(1);
            }
            try (Connection connection = rig.pool.getConnection();
                    Statement statement = connection.createStatement();
                    var request = rig.post(0)) {
                rig.proxy.delayReplies(Duration.ofMillis(1100));
                Rig.after(1000, rig.proxy::restore);

                assertThat(statement.executeUpdate("insert into items values (2, 0)"))
                        .isOne();
            }
            assertThat(rig.inserted()).containsExactly(1, 2);
        }
    }

    @Test
    void postgresqlAwaitsSeveralStatements() throws SQLException {
        assertAwaited(Rig.on(Engine.POSTGRESQL), rig -> rig.jdbc.execute("delete from items where id = 9; " + BLOCKED));
    }

    @Test
    void postgresqlAwaitsAProcedureThatCommits() throws SQLException {
        Rig prepared = Rig.on(Engine.POSTGRESQL);
        prepared.database.execute("create procedure both_halves() language plpgsql as"
                + " $$ begin insert into items values (1, 0); commit; " + BLOCKED + "; end $$");
        assertAwaited(prepared, rig -> rig.jdbc.execute("call both_halves()"));
    }

    @Test
    void postgresqlAwaitsASimpleQuery() throws SQLException {
        assertAwaited(
                Rig.on(Engine.POSTGRESQL, pool -> pool.addDataSourceProperty("preferQueryMode", "simple")),
                rig -> rig.jdbc.update(BLOCKED));
    }

    @Test
    void postgresqlAwaitsAWriteThatCouldReachAnotherServer() throws SQLException {
        Rig prepared = Rig.on(Engine.POSTGRESQL);
        prepared.database.execute("create foreign data wrapper stub", "create server far foreign data wrapper stub");
        assertAwaited(prepared, rig -> rig.jdbc.update(BLOCKED));
    }

    @Test
    void mariaDbAwaitsAWriteWhoseTriggerReachesATableThatCannotRollBack() throws SQLException {
        Rig prepared = Rig.on(Engine.MARIADB);
        prepared.database.execute(
                "create database if not exists audit",
                "create or replace table audit.log (n int) engine MyISAM",
                "create trigger noted before insert on items for each row insert into audit.log values (1)");
        assertAwaited(prepared, rig -> rig.jdbc.update("replace into items values (0, 5)"));
    }

    @Test
    void mariaDbAwaitsAWriteToATableThatCannotRollBack() throws SQLException {
        Rig prepared = Rig.on(Engine.MARIADB);
        prepared.database.execute("create table loose (n int) engine MyISAM");
        assertAwaited(prepared, rig -> rig.jdbc.update("insert into loose select n from items for update"));
    }

    @Test
    void mariaDbAwaitsAWriteInWhichAKillWouldBecomeAValue() throws SQLException {
        assertAwaited(Rig.on(Engine.MARIADB), rig -> rig.jdbc.update("update items set n = sleep(0)"));
    }

    @Test
    void mariaDbAwaitsAWriteThatCouldIgnoreItsKill() throws SQLException {
        assertAwaited(Rig.on(Engine.MARIADB), rig -> rig.jdbc.update("delete ignore from items where id = 0"));
    }

    private static void assertAwaited(Rig prepared, Consumer<Rig> write) throws SQLException {
        try (Rig rig = prepared) {
            int opened = rig.proxy.accepted();
            rig.lockRowFor(BUDGET + 300);
            try (var request = rig.post(BUDGET)) {
                write.accept(rig);
            }
            assertThat(rig.proxy.accepted())
                    .as("connections, with any cancel's")
                    .isEqualTo(opened);
            assertThat(rig.writes().hasLastingEffect()).isTrue();
        }
    }

    private static void insertAsMyBatisDoes(Rig rig) throws SQLException {
        try (Connection connection = rig.pool.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "insert into items values (?, 0)", Statement.RETURN_GENERATED_KEYS)) {
            insert.setInt(1, 1);
            insert.execute();
        }
    }
}
