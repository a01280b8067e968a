package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The pool holds every connection that its user may have, so no cancel can connect. */
class JdbcConnectionLimitTests {

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void anotherConnectionOfThePoolStopsTheStatement(Engine engine) {
        String name = "limited_" + engine.ordinal();
        String running = "select count(*) from information_schema.processlist where info like 'select benchmark%'"
                + " and user = '" + name + "'";
        try (Rig rig = Rig.unstarted(engine, pool -> {
            pool.setUsername(name);
            pool.setMaximumPoolSize(2);
        })) {
            rig.database.execute(
                    "create or replace user " + name + "@'127.0.0.1' with max_user_connections 2",
                    "grant select on * to " + name + "@'127.0.0.1'");
            rig.sessionId();
            await().until(() -> rig.pool.getHikariPoolMXBean().getIdleConnections() == 2);

            try (var request = rig.get(2 * BUDGET)) {
                // Unlike sleep(), benchmark() does not look whether its client is still there.
                assertExpires(Phase.SQL, () -> rig.jdbc.queryForList("select benchmark(1e9, md5('x'))"));
            }

            await().pollDelay(Duration.ZERO).untilAsserted(() -> {
                assertThat(rig.jdbc.queryForObject("select 7", Integer.class)).isEqualTo(7);
                assertThat(rig.direct.queryForObject(running, Integer.class)).isZero();
            });
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void withEveryConnectionStuckTheWaitsEndAndTheFirstFreePlaceStopsThemAll(Engine engine) throws SQLException {
        String name = "crowded_" + engine.ordinal();
        String running = "select count(*) from information_schema.processlist where info like 'select benchmark%'"
                + " and user = '" + name + "'";
        try (Rig rig = Rig.unstarted(engine, pool -> {
            pool.setUsername(name);
            pool.setMaximumPoolSize(2);
            // Otherwise the pool could take the free place, and the kill would be left to its next borrower.
            pool.setMinimumIdle(0);
        })) {
            rig.database.execute(
                    "create or replace user " + name + "@'127.0.0.1' with max_user_connections 3",
                    "grant select on * to " + name + "@'127.0.0.1'");
            try (Connection otherClient = DriverManager.getConnection(rig.database.url(), name, "");
                    Connection first = rig.pool.getConnection();
                    Connection second = rig.pool.getConnection()) {
                List<Statement> statements = List.of(first.createStatement(), second.createStatement());
                // A loan's first statement would stop the other's, so both come before either is stuck.
                for (Statement statement : statements) {
                    try (var request = rig.get(60_000)) {
                        statement.execute("select benchmark(1, md5('x'))");
                    }
                }
                for (Statement statement : statements) {
                    try (var request = rig.get(BUDGET)) {
                        assertExpires(Phase.SQL, () -> statement.execute("select benchmark(1e9, md5('x'))"));
                    }
                }
                // Long enough for the kill that follows a close to be refused too.
                await().during(Duration.ofMillis(300))
                        .until(() -> rig.direct.queryForObject(running, Integer.class) > 0);
            }

            await().until(() -> rig.direct.queryForObject(running, Integer.class) == 0);
        }
    }
}
