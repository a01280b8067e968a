package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.policy.sql.SqlKind;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.TestBudgets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.util.PSQLException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.RowCallbackHandler;

class JdbcStatementTests {

    @ParameterizedTest
    @EnumSource
    void runningQueryStopsOnTheServerAndItsConnectionLivesOn(Engine engine) {
        try (Rig rig = Rig.on(engine)) {
            long session = rig.sessionId();
            try (var request = rig.get(BUDGET)) {
                assertThat(assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.endless())))
                        .isInstanceOf(QueryTimeoutException.class);
            }
            rig.awaitIdleServer();
            assertThat(rig.sessionId()).isEqualTo(session);
            assertThat(rig.writes().arePossible()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void lockWaitStopsOnTheServer(Engine engine) throws SQLException {
        try (Rig rig = Rig.on(engine);
                Connection locker = rig.lockRow();
                var request = rig.post(BUDGET)) {
            assertExpires(Phase.SQL, () -> rig.tx.execute(status -> rig.jdbc.update("update items set n = 1")));
            rig.awaitIdleServer();
            assertThat(rig.writes().arePossible()).isFalse();
        }
    }

    @Test
    void cancelThatH2KeptDuringALockWaitDoesNotReachTheNextBorrower() throws SQLException {
        String locking = "select n from items where id = 0 for update";
        try (Rig rig = Rig.on(Engine.H2)) {
            long session = rig.sessionId();
            rig.lockRowFor(BUDGET + 200);
            try (var request = rig.get(BUDGET)) {
                assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(locking));
            }
            assertThat(rig.jdbc.queryForList(locking)).hasSize(1);
            assertThat(rig.sessionId()).isNotEqualTo(session);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void streamedReadStopsOnTheServerWhileItWaitsForRows(Engine engine) {
        String rows = engine == Engine.POSTGRESQL
                ? "select pg_sleep(case when x < 50 then 0 else 100 end) from generate_series(1, 99) x"
                : "select repeat('x', 20000), sleep(if(seq < 50, 0, 0.1)) from seq_1_to_9999";
        assertStreamIsCut(engine, rows, false);
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void streamedReadStopsOnTheServerWhenItsReaderIsSlow(Engine engine) {
        String rows = engine == Engine.POSTGRESQL
                ? "select generate_series(1, 2000000000)"
                : "select seq from seq_1_to_2000000000";
        assertStreamIsCut(engine, rows, true);
    }

    @Test
    void streamedRowsReadAsTheDriversOwnDo() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.get(60_000)) {
            rig.jdbc.setFetchSize(2);
            List<Integer> read = rig.tx.execute(status -> rig.jdbc.query("select generate_series(1, 5)", (rows, n) -> {
                assertThat(rows).isInstanceOf(BoundedResultSet.class);
                assertThat(rows.getStatement().isWrapperFor(BoundedStatement.class))
                        .isTrue();
                assertThat(rows.isWrapperFor(PgResultSet.class)).isTrue();
                assertThatThrownBy(() -> rows.getInt(2)).isInstanceOf(PSQLException.class);
                return rows.getObject(1, Integer.class);
            }));
            assertThat(read).containsExactly(1, 2, 3, 4, 5);
        }
    }

    private static void assertStreamIsCut(Engine engine, String sql, boolean slowReader) {
        try (Rig rig = Rig.on(engine)) {
            rig.jdbc.setFetchSize(engine == Engine.CONNECTOR_J ? Integer.MIN_VALUE : 10);
            AtomicInteger read = new AtomicInteger();
            RowCallbackHandler reader = row -> {
                if (read.incrementAndGet() == 25 && slowReader) {
                    rig.outliveBudget();
                }
            };
            try (var request = rig.get(2 * BUDGET)) {
                assertExpires(Phase.SQL, () -> rig.tx.executeWithoutResult(status -> rig.jdbc.query(sql, reader)));
            }
            assertThat(read).hasValueBetween(25, 100);
            rig.awaitIdleServer();
            assertThat(rig.jdbc.queryForObject("select 1", Integer.class)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void tighterTimeoutOfTheApplicationStaysItsOwn(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.get(60_000)) {
            rig.jdbc.setQueryTimeout(1);
            assertThatThrownBy(() -> rig.jdbc.queryForList(rig.endless()))
                    .isInstanceOf(DataAccessException.class)
                    .matches(failure -> !Deadlines.isExceeded(failure));
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void silentNetworkEndsAStatementAndTheFailedRollbackHidesNothing(Engine engine) {
        try (Rig rig = Rig.on(engine)) {
            try (var request = rig.post(BUDGET)) {
                assertExpires(
                        Phase.SQL,
                        () -> rig.tx.executeWithoutResult(status -> {
                            rig.insert(1);
                            rig.proxy.silence();
                            rig.insert(2);
                        }));
            }
            rig.proxy.restore();
            assertThat(rig.writes().arePossible()).isFalse();
            rig.insert(3);
            assertThat(rig.inserted()).containsExactly(3);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void silentNetworkEndsTheStartOfATransaction(Engine engine) throws SQLException {
        try (Rig rig = Rig.on(engine);
                Connection connection = rig.pool.getConnection();
                var request = rig.post(BUDGET)) {
            rig.proxy.silence();
            assertExpires(Phase.SQL, () -> connection.setAutoCommit(false));
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL,350", "MARIADB,350", "CONNECTOR_J,350", "POSTGRESQL,900", "MARIADB,900", "CONNECTOR_J,900"})
    void lateCancelDoesNotReachTheNextBorrower(Engine engine, long cancelDelay) {
        try (Rig rig = Rig.on(engine)) {
            rig.proxy.delayNewConnections(Duration.ofMillis(cancelDelay));
            try (var request = rig.get(100)) {
                assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.sleep(0.2)));
            }
            rig.proxy.restore();
            assertThat(rig.jdbc.queryForObject(rig.sleep(0.6), Integer.class)).isEqualTo(7);
        }
    }

    @Test
    void cancelThatOvertakesItsStatementIsRepeated() throws SQLException {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                Connection connection = rig.database.connect();
                Statement statement = connection.createStatement();
                var request = rig.get(BUDGET)) {
            StatementExecutor session = new StatementExecutor(
                    connection, rig.runtime, new Canceller(rig.runtime.clock()), new Catalogue(rig.runtime.clock()));
            assertExpires(
                    Phase.SQL,
                    () -> session.execute(SqlKind.READ, statement, () -> {
                        rig.outliveBudget();
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
                        return statement.execute(rig.endless());
                    }));
            rig.awaitIdleServer();
        }
    }

    @Test
    void cancelsAreBoundedInNumberAndDoNotHoldUpTheTimer() {
        int borrowers = 3 * Canceller.THREADS;
        try (Rig rig = Rig.on(Engine.POSTGRESQL, pool -> pool.setMaximumPoolSize(borrowers))) {
            await().until(() -> rig.pool.getHikariPoolMXBean().getIdleConnections() == borrowers);
            rig.pool.setMinimumIdle(0);
            CountDownLatch borrowed = new CountDownLatch(borrowers);
            CompletableFuture<Void> silent = new CompletableFuture<>();
            Runnable borrower = () -> rig.jdbc.execute((ConnectionCallback<?>) connection -> {
                borrowed.countDown();
                silent.join();
                try (var request = ThreadScope.open(TestBudgets.get(rig.runtime, BUDGET));
                        Statement statement = connection.createStatement()) {
                    return assertExpires(Phase.SQL, () -> statement.execute("select 1"));
                }
            });
            var all = Stream.generate(() -> CompletableFuture.runAsync(borrower, task -> new Thread(task).start()))
                    .limit(borrowers)
                    .toList();
            await().until(() -> borrowed.getCount() == 0);
            int opened = rig.proxy.accepted();
            rig.proxy.silence();
            silent.complete(null);

            all.forEach(CompletableFuture::join);
            assertThat(rig.proxy.accepted() - opened).isBetween(1, Canceller.THREADS);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void statementOutlivesTheDeadlineOfARequestThatEndedNormally(Engine engine) {
        try (Rig rig = Rig.on(engine)) {
            Budget budget = TestBudgets.get(rig.runtime, BUDGET);
            Rig.after(BUDGET / 6, budget.request()::finish);
            try (var leftOver = rig.open(budget)) {
                assertThat(rig.jdbc.queryForObject(rig.sleep(1), Integer.class)).isEqualTo(7);
            }
        }
    }

    @Test
    void deadlineIsReadAtEachExecutionAndNotAtTheBorrow() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2)) {
            Connection borrowed;
            try (var request = rig.get(BUDGET)) {
                borrowed = rig.pool.getConnection();
                rig.outliveBudget();
            }
            try (Connection connection = borrowed;
                    PreparedStatement statement = connection.prepareStatement("select 1")) {
                assertThat(statement.execute()).isTrue();
                try (var request = rig.get(0)) {
                    assertExpires(Phase.SQL, statement::execute);
                }
                assertThat(statement.getConnection()).isEqualTo(connection);
                assertThat(statement.getQueryTimeout()).isZero();
            }
        }
    }

    @Test
    void observeModeCutsNothing() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.open(TestBudgets.get(TestBudgets.observing(Clock.system()), 1))) {
            assertThat(rig.jdbc.queryForObject(rig.sleep(0.1), Integer.class)).isEqualTo(7);
        }
    }

    @Test
    void expiredRequestStillReleasesItsLocksAndSettings() throws SQLException {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            try (Connection connection = rig.pool.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("set app.tenant = 'a'");
                statement.execute("select pg_advisory_lock(1)");
                try (var request = rig.get(0)) {
                    statement.execute("reset app.tenant");
                    statement.execute("select pg_advisory_unlock(1)");
                }
            }
            assertThat(rig.jdbc.queryForObject("show app.tenant", String.class)).isEmpty();
            assertThat(rig.direct.queryForObject("select pg_try_advisory_lock(1)", Boolean.class))
                    .isTrue();
        }
    }
}
