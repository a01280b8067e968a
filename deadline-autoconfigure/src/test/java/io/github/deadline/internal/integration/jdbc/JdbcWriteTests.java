package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.TestBudgets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class JdbcWriteTests {

    @ParameterizedTest
    @EnumSource
    void swallowedCancelRollsTheTransactionBackAndFailsItsCommit(Engine engine) {
        try (Rig rig = Rig.on(engine)) {
            try (var request = rig.post(BUDGET)) {
                assertExpires(
                        Phase.SQL,
                        () -> rig.tx.executeWithoutResult(status -> {
                            rig.insert(1);
                            catchThrowable(() -> rig.jdbc.queryForList(rig.endless()));
                        }));
            }
            rig.insert(2);
            assertThat(rig.inserted()).containsExactly(2);
            assertThat(rig.writes().arePossible()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void neitherASavepointNorAProtectedScopeRevivesADoomedTransaction(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(60_000)) {
            TransactionTemplate nested = propagating(rig, TransactionDefinition.PROPAGATION_NESTED);
            assertExpires(
                    Phase.SQL,
                    () -> rig.tx.executeWithoutResult(status -> {
                        rig.insert(1);
                        try (var scope = Deadlines.within(Duration.ofMillis(50))) {
                            assertExpires(
                                    Phase.SQL, () -> nested.execute(inner -> rig.jdbc.queryForList(rig.endless())));
                        }
                        try (var scope = Deadlines.protect(Duration.ofSeconds(60))) {
                            assertExpires(Phase.SQL, () -> rig.insert(2));
                        }
                    }));
            assertThat(rig.inserted()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void noWayOfCommittingGetsPastARefusedStatement(Engine engine) throws SQLException {
        try (Rig rig = Rig.on(engine);
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            writeThenBeRefused(rig, statement);
            assertExpires(Phase.SQL, connection::commit);

            writeThenBeRefused(rig, statement);
            assertExpires(Phase.SQL, () -> statement.execute("commit"));

            writeThenBeRefused(rig, statement);
            assertExpires(Phase.SQL, () -> statement.execute("create table commits_implicitly (id int)"));
            assertExpires(Phase.SQL, () -> connection.setAutoCommit(true));
            assertThat(connection.getAutoCommit()).isTrue();

            statement.execute("begin");
            writeThenBeRefused(rig, statement);
            assertExpires(Phase.SQL, () -> statement.execute("commit"));

            statement.execute("insert into items values (3, 0)");
            assertThat(rig.inserted()).containsExactly(3);
        }
    }

    private static void writeThenBeRefused(Rig rig, Statement statement) throws SQLException {
        statement.execute("insert into items values (1, 0)");
        try (var request = rig.post(60_000);
                var scope = Deadlines.within(Duration.ZERO)) {
            assertExpires(Phase.SQL, () -> statement.execute("insert into items values (2, 0)"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void lateTransactionCommitsAndItsAfterCommitSqlRuns(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(BUDGET)) {
            rig.tx.executeWithoutResult(status -> {
                rig.insert(1);
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        rig.insert(2);
                    }
                });
                rig.outliveBudget();
            });
            assertThat(rig.inserted()).containsExactly(1, 2);
            assertThat(rig.writes().hasLastingEffect()).isTrue();
        }
    }

    @Test
    void mariaDbRollsBackAWriteThatSucceedsAsItIsKilled() throws SQLException {
        String delete = "delete ignore from items where id = 0";
        try (Rig rig = Rig.on(Engine.MARIADB)) {
            Consumer<Duration> deleteWithReplyAfter = delay -> rig.tx.executeWithoutResult(status -> {
                rig.proxy.delayReplies(delay);
                try {
                    rig.jdbc.update(delete);
                } finally {
                    rig.proxy.restore();
                }
                if (delay.isZero()) {
                    status.setRollbackOnly();
                }
            });
            try (var request = rig.post(60_000)) {
                deleteWithReplyAfter.accept(Duration.ZERO);
            }

            try (var request = rig.post(BUDGET)) {
                assertExpires(Phase.SQL, () -> deleteWithReplyAfter.accept(Duration.ofMillis(BUDGET + 400)));
            }

            assertThat(rig.direct.queryForList("select id from items")).hasSize(1);
        }
    }

    @Test
    void loopThatCommitsByHandStaysBounded() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2);
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            connection.commit();
            writeThenBeRefused(rig, statement);
        }
    }

    @ParameterizedTest
    @EnumSource
    void metadataLeadsBackToTheConnectionThatKeepsTheWriteRules(Engine engine) throws SQLException {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(60_000);
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.getMetaData().getConnection().createStatement()) {
            statement.execute("insert into items values (1, 0)");
            assertThat(rig.writes().hasLastingEffect()).isTrue();
            assertThat(connection.getMetaData().getURL()).startsWith("jdbc:");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void commitOnAStalledNetworkIsAwaited(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(BUDGET)) {
            rig.tx.executeWithoutResult(status -> {
                rig.insert(1);
                rig.proxy.silence();
                Rig.after(BUDGET + 700, rig.proxy::restore);
            });
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void autoCommitBatchInFlightIsNotCutAndTheRequestGoesOn(Engine engine) throws SQLException {
        try (Rig rig = Rig.on(engine)) {
            rig.lockRowFor(BUDGET + 700);
            try (var request = rig.post(BUDGET)) {
                rig.jdbc.batchUpdate(
                        "insert into items values (1, 0)",
                        "update items set n = 1 where id = 0",
                        "insert into items values (2, 0)");
                rig.insert(3);
            }
            assertThat(rig.inserted()).containsExactly(1, 2, 3);
        }
    }

    @Test
    void writeThroughExecuteQueryCountsAsOne() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            try (var request = rig.get(60_000)) {
                String sql = "with changed as (update items set n = 5 returning n) select n from changed";
                assertThat(rig.jdbc.queryForObject(sql, Integer.class)).isEqualTo(5);
            }
            assertThat(rig.writes().hasLastingEffect()).isTrue();
        }
    }

    @Test
    void firstWriteIsNotRefusedAfterTheDeadline() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2);
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.createStatement();
                var request = rig.post(0)) {
            statement.execute("insert into items values (1, 0)");

            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void stepLongerThanAConfiguredGraceIsCut() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request =
                        rig.open(TestBudgets.post(TestBudgets.withGrace(Clock.system(), new Events() {}), BUDGET))) {
            rig.insert(1);
            rig.outliveBudget();
            assertThat(rig.jdbc.queryForObject(rig.sleep(0.2), Integer.class)).isEqualTo(7);
            assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.endless()));
        }
    }

    @Test
    void committedInnerTransactionLetsTheOuterOneFinish() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL, pool -> pool.setMaximumPoolSize(2));
                var request = rig.post(3 * BUDGET)) {
            rig.tx.executeWithoutResult(status -> {
                rig.insert(1);
                propagating(rig, TransactionDefinition.PROPAGATION_REQUIRES_NEW)
                        .executeWithoutResult(inner -> rig.insert(2));
                rig.outliveBudget();
                rig.insert(3);
            });
            assertThat(rig.inserted()).containsExactly(1, 2, 3);
        }
    }

    @Test
    void protectedScopeWritesAfterAScopeHasExpired() {
        try (Rig rig = Rig.on(Engine.H2);
                var request = rig.post(60_000);
                var spent = Deadlines.within(Duration.ZERO)) {
            assertExpires(Phase.POOL, () -> rig.insert(1));
            try (var scope = Deadlines.protect(Duration.ofSeconds(60))) {
                rig.insert(2);
            }
            assertThat(rig.inserted()).containsExactly(2);
            assertThat(rig.writes().arePossible()).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsRollbacksAndRejectedWritesLeaveNoEffect(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(60_000)) {
            rig.tx.execute(status -> rig.jdbc.queryForList("select n from items for update"));
            TransactionTemplate readOnly = propagating(rig, TransactionDefinition.PROPAGATION_REQUIRED);
            readOnly.setReadOnly(true);
            readOnly.execute(status -> rig.jdbc.queryForList("select count(*) from items"));
            rig.tx.executeWithoutResult(status -> {
                rig.insert(1);
                assertThat(rig.writes().arePossible()).isTrue();
                status.setRollbackOnly();
            });
            assertThatThrownBy(() -> rig.insert(0)).isInstanceOf(DuplicateKeyException.class);

            assertThat(rig.writes().arePossible()).isFalse();
        }
    }

    @Test
    void queryForAnUpdatableResultSetCountsAsAWrite() throws SQLException {
        try (Rig rig = Rig.on(Engine.H2);
                var request = rig.post(60_000);
                Connection connection = rig.pool.getConnection();
                Statement statement =
                        connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)) {
            statement.executeQuery("select * from items");
            assertThat(rig.writes().hasLastingEffect()).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void schemaChangeInARolledBackTransactionLastsWhereTheDatabaseCommitsIt(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(60_000)) {
            rig.tx.executeWithoutResult(status -> {
                rig.insert(1);
                rig.jdbc.execute("create table more (id int)");
                status.setRollbackOnly();
            });
            boolean committed = engine != Engine.POSTGRESQL;
            assertThat(rig.inserted()).hasSize(committed ? 1 : 0);
            assertThat(rig.writes().hasLastingEffect()).isEqualTo(committed);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void commitWhoseAnswerIsLostIsAPossibleEffect(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(60_000)) {
            assertThatThrownBy(() -> rig.tx.executeWithoutResult(status -> {
                rig.insert(1);
                rig.proxy.delayReplies(Duration.ofSeconds(5));
                Rig.after(0, () -> {
                    await().until(() -> !rig.inserted().isEmpty());
                    rig.proxy.cut();
                    // Or the pool's new connection would be slow to open, and closing the pool waits for it.
                    rig.proxy.restore();
                });
            }));
            assertThat(rig.inserted()).containsExactly(1);
            assertThat(rig.writes().arePossible()).isTrue();
        }
    }

    private static TransactionTemplate propagating(Rig rig, int propagation) {
        TransactionTemplate template = new TransactionTemplate(rig.tx.getTransactionManager());
        template.setPropagationBehavior(propagation);
        return template;
    }
}
