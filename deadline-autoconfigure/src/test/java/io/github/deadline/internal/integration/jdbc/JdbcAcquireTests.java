package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.testing.TestBudgets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JdbcAcquireTests {

    @Test
    void waitIsNotRoundedUpToHikarisFloor() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2);
                Connection held = rig.pool.getConnection()) {
            long shortest = Long.MAX_VALUE;
            for (int i = 0; i < 10; i++) {
                long start = System.nanoTime();
                try (var request = rig.get(20)) {
                    assertExpires(Phase.POOL, rig.pool::getConnection);
                }
                shortest = Math.min(shortest, System.nanoTime() - start);
            }
            assertThat(Duration.ofNanos(shortest)).isLessThan(Duration.ofMillis(200));
        }
    }

    @Test
    void tighterConnectionTimeoutFailsInHikarisOwnWay() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2, pool -> pool.setConnectionTimeout(250));
                Connection held = rig.pool.getConnection();
                var request = rig.open(TestBudgets.get(rig.runtime, 60_000).protect(60_000_000_000L))) {
            assertThatThrownBy(rig.pool::getConnection)
                    .isInstanceOf(SQLTransientConnectionException.class)
                    .matches(failure -> !Deadlines.isExceeded(failure));
            assertThat(rig.waits).containsExactly(PoolOutcome.ACQUIRED, PoolOutcome.TIMED_OUT);
        }
    }

    @Test
    void lateRequestGetsAConnectionOnlyToWrite() {
        try (Rig rig = Rig.on(Engine.H2);
                var request = rig.get(0)) {
            assertExpires(Phase.SQL, () -> rig.jdbc.queryForList("select * from items"));
            rig.insert(1);

            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void closedPoolSaysSo() {
        try (Rig rig = Rig.on(Engine.H2);
                var request = rig.get(60_000)) {
            rig.pool.close();
            assertThatThrownBy(rig.pool::getConnection).hasMessageContaining("has been closed");
        }
    }

    @Test
    void waitGoesOnOnceItsRequestHasEndedNormally() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2)) {
            Connection held = rig.pool.getConnection();
            Budget budget = TestBudgets.get(rig.runtime, BUDGET);
            Rig.after(BUDGET / 6, budget.request()::finish);
            Rig.after(2 * BUDGET, held::close);
            try (var leftOver = rig.open(budget)) {
                rig.insert(1);
            }
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void firstUseEndsWithTheBudgetAndThePoolStartsAllTheSame() {
        try (Rig rig = Rig.unstarted(Engine.POSTGRESQL, pool -> {})) {
            rig.proxy.silence();
            try (var request = rig.get(BUDGET)) {
                assertExpires(Phase.POOL, rig.pool::getConnection);
            }
            rig.proxy.restore();
            try (var request = rig.get(60_000)) {
                rig.insert(1);
            }
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void firstUseReportsTheDriversOwnFailure() {
        try (Rig rig = Rig.unstarted(Engine.POSTGRESQL, pool -> pool.setUsername("nobody"));
                var request = rig.get(60_000)) {
            assertThatThrownBy(rig.pool::getConnection)
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("nobody");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void validationOfADeadConnectionEndsWithTheBudget(Engine engine) throws InterruptedException {
        try (Rig rig = Rig.on(engine, pool -> pool.setValidationTimeout(20_000))) {
            // HikariCP validates what has been idle for half a second.
            Thread.sleep(550);
            rig.proxy.silence();
            try (var request = rig.get(100)) {
                assertExpires(Phase.POOL, rig.pool::getConnection);
            }
            rig.proxy.restore();
            rig.insert(1);
            assertThat(rig.pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
    }

    @Test
    void evictionReachesHikariAndEndsTheLoanOnce() throws SQLException {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            long session = rig.sessionId();
            rig.sqlNanos.clear();
            try (Connection connection = rig.pool.getConnection()) {
                rig.pool.evictConnection(connection);
                assertThat(connection.isClosed()).isTrue();
            }
            assertThat(rig.sqlNanos).hasSize(1);
            assertThat(rig.sessionId()).isNotEqualTo(session);
        }
    }

    @Test
    void brokenConnectionThatIsNeverClosedEndsItsLoan() throws SQLException {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            Connection connection = rig.pool.getConnection();
            rig.proxy.cut();
            assertThatThrownBy(() -> connection.createStatement().execute("select 1"));
            assertThat(connection.isClosed()).isTrue();
            assertThat(rig.sqlNanos).hasSize(1);
        }
    }

    @Test
    void workWithNoDeadlineIsMeasured() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            rig.jdbc.queryForList(rig.sleep(0.05));
            assertThat(rig.waits).containsExactly(PoolOutcome.ACQUIRED);
            assertThat(Duration.ofNanos(rig.sqlNanos.get(0))).isGreaterThanOrEqualTo(Duration.ofMillis(50));
        }
    }
}
