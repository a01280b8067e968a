package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TcpProxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The deadline holds with the URLs, limits and pool states that production has. */
class JdbcDeploymentTests {

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mysql:", "jdbc:mysql:loadbalance:", "jdbc:mysql:replication:"})
    void connectorJWithSeveralHostsStopsItsStatement(String scheme) {
        try (Rig rig = Rig.on(
                Engine.CONNECTOR_J,
                pool -> pool.setJdbcUrl(pool.getJdbcUrl().replaceFirst("jdbc:mysql://([^/]+)", scheme + "//$1,$1")))) {
            try (var request = rig.get(Rig.BUDGET)) {
                assertExpires(Phase.SQL, () -> rig.jdbc.execute(rig.endless()));
            }
            rig.awaitIdleServer();
        }
    }

    @Test
    void theWaitEndsWhereNoCancelCanConnect() {
        try (Rig rig = Rig.unstarted(Engine.MARIADB, pool -> pool.setUsername("limited"))) {
            rig.database.execute(
                    "create or replace user limited@'127.0.0.1' with max_user_connections 1",
                    "grant select on *.* to limited@'127.0.0.1'");
            rig.jdbc.execute("select 1");
            try (var request = rig.get(Rig.BUDGET)) {
                assertExpires(Phase.SQL, () -> rig.jdbc.execute(rig.sleep(10)));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mariadb:sequential:", "jdbc:mysql:"})
    void aCancelThatCannotConnectDoesNotMakeTheDriverFailOver(String scheme) {
        Engine engine = scheme.contains("mysql") ? Engine.CONNECTOR_J : Engine.MARIADB;
        try (Rig rig = Rig.unstarted(engine, pool -> {});
                TcpProxy standby = TcpProxy.to(rig.database.server().port())) {
            rig.pool.setJdbcUrl(rig.pool
                    .getJdbcUrl()
                    .replaceFirst("jdbc:\\w+://([^/]+)", scheme + "//$1,127.0.0.1:" + standby.port()));
            rig.jdbc.execute("select 1");
            rig.proxy.delayNewConnections(Duration.ofSeconds(3));

            try (var request = rig.get(Rig.BUDGET)) {
                assertExpires(Phase.SQL, () -> rig.jdbc.execute("select sleep(1.5), repeat('x', 4000000)"));
            }

            assertThat(standby.accepted()).isZero();
        }
    }

    @Test
    void theWaitInASuspendedPoolEndsWithTheBudget() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2, pool -> pool.setAllowPoolSuspension(true));
                Connection held = rig.pool.getConnection()) {
            rig.pool.getHikariPoolMXBean().suspendPool();
            try (var request = rig.get(50)) {
                assertExpires(Phase.POOL, rig.pool::getConnection);
            } finally {
                rig.pool.getHikariPoolMXBean().resumePool();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, 1", "CONNECTOR_J, -2147483648"})
    void closingAStreamDoesNotReadOnPastTheBudget(Engine engine, int fetchSize) throws SQLException {
        try (Rig rig = Rig.on(engine);
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.createStatement();
                var request = rig.get(60_000)) {
            statement.setFetchSize(fetchSize);
            ResultSet rows = statement.executeQuery("select repeat('x', 20000), sleep(0.02) from seq_1_to_3000");
            assertThat(rows.next()).isTrue();
            long start = System.nanoTime();
            try (var scope = Deadlines.within(Duration.ofMillis(50))) {
                rows.close();
            }

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(8));
            rig.awaitIdleServer();
        }
    }
}
