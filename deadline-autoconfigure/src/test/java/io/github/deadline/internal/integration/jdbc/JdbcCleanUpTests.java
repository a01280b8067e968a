package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.sql.TransactionState;
import java.io.IOException;
import java.sql.Connection;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.DefaultTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionTemplate;

/** What becomes of the writes that follow an expiry. */
class JdbcCleanUpTests {

    @Test
    void atAFullPoolALateReadIsRefusedAtOnceAndACleanUpWaitsForItsConnection() throws Exception {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            TransactionTemplate readOnly = new TransactionTemplate(rig.tx.getTransactionManager());
            readOnly.setReadOnly(true);
            Connection hog = rig.pool.getConnection();

            try (var request = rig.get(0)) {
                assertExpires(Phase.POOL, () -> rig.jdbc.queryForList("select count(*) from items"));
                assertExpires(Phase.POOL, () -> readOnly.execute(status -> rig.jdbc.queryForList("select ?", 1)));
                Rig.after(1_000, hog::close);
                rig.tx.executeWithoutResult(status -> {
                    rig.jdbc.execute("insert into items values (1, 0)");
                    rig.insert(2);
                    status.setRollbackOnly();
                });
                rig.insert(3);
                Rig.after(1_000, rig.pool.getConnection()::close);
                rig.tx.executeWithoutResult(status -> {
                    rig.jdbc.queryForList("select 1");
                    rig.insert(4);
                });
            }

            assertThat(rig.inserted()).containsExactly(3, 4);
            assertThat(rig.pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
    }

    @Test
    void anExpiryThatLeavesAMethodAsACheckedExceptionDoesNotCommitHalfOfIt() throws Exception {
        try (Rig rig = Rig.on(Engine.H2)) {
            try (var request = rig.post(BUDGET)) {
                assertExpires(
                        Phase.HANDLER,
                        () -> transactional(rig, () -> {
                            rig.insert(1);
                            rig.outliveBudget();
                            throw new IOException(catchThrowable(Deadlines::check));
                        }));
            }
            try (var request = rig.post(BUDGET)) {
                transactional(rig, () -> {
                    rig.insert(2);
                    rig.outliveBudget();
                    return catchThrowable(Deadlines::check);
                });
            }

            assertThat(rig.inserted()).containsExactly(2);
        }
    }

    @Test
    void anotherThreadsTransactionHoldsBackNoCleanUpOnceItsRollbackHasBegun() {
        StepRules refund = StepRules.of(Phase.HTTP).withCut(StepRules.Cut.SENT_WRITE);
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.post(BUDGET)) {
            assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.endless()));
            var running = ThreadScope.current().request();
            TransactionState other = new TransactionState();
            other.doom(running.lastExpiry(), running.writes());
            assertExpires(Phase.HTTP, () -> ThreadScope.current().begin(refund));

            other.rollbackStarted();

            assertThat(ThreadScope.current().begin(refund).isBounded()).isFalse();
            assertThat(other.doomedBy()).isNotNull();
        }
    }

    @Test
    void noCallThatWritesIsSentFromATransactionThatCanNoLongerCommit() {
        StepRules charge = StepRules.of(Phase.HTTP).withCut(StepRules.Cut.SENT_WRITE);
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.post(BUDGET)) {
            rig.tx.executeWithoutResult(status -> {
                assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.endless()));
                assertExpires(Phase.HTTP, () -> ThreadScope.current().begin(charge));
                status.setRollbackOnly();
            });

            assertThat(ThreadScope.current().begin(charge).isBounded()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aTransactionThatLostOnlyAReadGoesOnOnceItsRequestHasWrittenElsewhere(Engine engine) {
        try (Rig rig = Rig.on(engine)) {
            try (var request = rig.post(BUDGET)) {
                rig.tx.executeWithoutResult(status -> {
                    assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.endless()));
                    Deadlines.declareEffect();
                    rig.insert(1);
                });
            }
            try (var request = rig.post(BUDGET)) {
                assertExpires(
                        Phase.SQL,
                        () -> rig.tx.executeWithoutResult(status -> {
                            rig.insert(2);
                            assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.endless()));
                            Deadlines.declareEffect();
                        }));
            }

            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void theCleanUpOfAShedRequestMayReadPastTheDeadlineBeforeItWrites() {
        try (Rig rig = Rig.on(Engine.H2)) {
            try (var request = rig.get(BUDGET)) {
                ThreadScope.current().beginAnyway(StepRules.of(Phase.POOL)).refused();
                rig.outliveBudget();
                rig.tx.executeWithoutResult(status -> {
                    rig.jdbc.queryForList("select 1");
                    rig.insert(1);
                });
            }

            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void aTransactionDoesNotGoOnWithoutTheSchemaThatItSet() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            rig.jdbc.execute("create schema tenant; create table tenant.items (like items)");
            Throwable failure;
            try (var request = rig.post(BUDGET)) {
                failure = catchThrowable(() -> rig.tx.executeWithoutResult(status -> {
                    rig.jdbc.execute((Connection connection) -> {
                        connection.setSchema("tenant");
                        return null;
                    });
                    assertExpires(Phase.SQL, () -> rig.jdbc.queryForList(rig.endless()));
                    Deadlines.declareEffect();
                    rig.insert(1);
                }));
            }

            assertThat(rig.inserted()).isEmpty();
            assertThat(Deadlines.isExceeded(failure)).isTrue();
        }
    }

    private static void transactional(Rig rig, Callable<?> method) throws Exception {
        ProxyFactory proxy = new ProxyFactory(method);
        proxy.addAdvice(new TransactionInterceptor(
                (TransactionManager) rig.tx.getTransactionManager(),
                (TransactionAttributeSource) (called, type) -> new DefaultTransactionAttribute()));
        ((Callable<?>) proxy.getProxy()).call();
    }
}
