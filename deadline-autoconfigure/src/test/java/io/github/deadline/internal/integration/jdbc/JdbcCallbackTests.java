package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.Engine;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** SQL run as a transactional event listener's is: Spring hides its failure, and that of the commit that follows. */
class JdbcCallbackTests {

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void writeAfterATransactionIsNotUndoneByALaterStatementThatRunsOutOfTime(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.post(60_000)) {
            rig.tx.executeWithoutResult(status -> afterCompletion(() -> {
                rig.insert(1);
                try (var scope = Deadlines.within(Duration.ZERO)) {
                    rig.jdbc.queryForList("select n from items");
                }
            }));
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void norIsItWhenALazySourceBorrowsOnlyForTheCallback() {
        try (Rig rig = Rig.on(Engine.H2);
                var request = rig.post(60_000)) {
            DataSource lazy = new LazyConnectionDataSourceProxy(rig.pool);
            JdbcTemplate jdbc = new JdbcTemplate(lazy);
            new TransactionTemplate(new JdbcTransactionManager(lazy))
                    .executeWithoutResult(status -> afterCompletion(() -> {
                        jdbc.update("insert into items values (1, 0)");
                        try (var scope = Deadlines.within(Duration.ZERO)) {
                            jdbc.queryForList("select n from items");
                        }
                    }));
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void norIsItWhenAnEarlierCallbackRanATransactionOfItsOwn(boolean lazy) {
        try (Rig rig = Rig.on(Engine.H2, pool -> pool.setMaximumPoolSize(2));
                var request = rig.post(60_000)) {
            DataSource source = lazy ? new LazyConnectionDataSourceProxy(rig.pool) : rig.pool;
            JdbcTemplate jdbc = new JdbcTemplate(source);
            JdbcTransactionManager manager = new JdbcTransactionManager(source);
            TransactionTemplate own = new TransactionTemplate(manager);
            own.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
            new TransactionTemplate(manager).executeWithoutResult(status -> {
                afterCompletion(() -> own.executeWithoutResult(inner -> jdbc.queryForList("select n from items")));
                afterCompletion(() -> {
                    jdbc.update("insert into items values (1, 0)");
                    try (var scope = Deadlines.within(Duration.ZERO)) {
                        jdbc.queryForList("select n from items");
                    }
                });
            });
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void sqlAfterACommitThatWroteOutlastsTheGraceOnASilentNetwork() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.post(BUDGET)) {
            rig.tx.executeWithoutResult(status -> {
                rig.insert(1);
                afterCompletion(() -> {
                    rig.outliveBudget();
                    rig.proxy.silence();
                    Rig.after(2700, rig.proxy::restore);
                    rig.insert(2);
                });
            });
            assertThat(rig.inserted()).containsExactly(1, 2);
        }
    }

    @Test
    void aCallbacksFirstWriteIsNotRefusedSinceNobodyWouldHearOfIt() {
        try (Rig rig = Rig.on(Engine.H2);
                var request = rig.post(60_000)) {
            rig.tx.executeWithoutResult(status -> afterCompletion(() -> {
                try (var scope = Deadlines.within(Duration.ZERO)) {
                    rig.insert(1);
                }
            }));
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void aListenersOwnTransactionIsNotStoppedSinceNobodyWouldHearOfIt() {
        try (Rig rig = Rig.on(Engine.H2, pool -> pool.setMaximumPoolSize(2));
                var request = rig.get(BUDGET)) {
            TransactionTemplate own = new TransactionTemplate(rig.tx.getTransactionManager());
            own.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
            rig.tx.executeWithoutResult(status -> afterCompletion(() -> {
                rig.outliveBudget();
                own.executeWithoutResult(inner -> rig.insert(rig.jdbc.queryForObject("select 1", Integer.class)));
            }));
            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @Test
    void aLoadIntoAMapIsLeftToFillIt() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.get(BUDGET)) {
            assertThat(new ConcurrentHashMap<String, Integer>()
                            .computeIfAbsent(rig.sleep(0.6), sql -> rig.jdbc.queryForObject(sql, Integer.class)))
                    .isEqualTo(7);
        }
    }

    /** Pins the limit that the manual states, and that the seeded test's fault rounds leave out. */
    @Test
    void springAloneHidesALinkThatBreaksAfterACallbacksWrite() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            DataSource plain = new DriverManagerDataSource(rig.database.url(rig.proxy), rig.database.user(), "");
            new TransactionTemplate(new JdbcTransactionManager(plain))
                    .executeWithoutResult(status -> afterCompletion(() -> {
                        new JdbcTemplate(plain).update("insert into items values (1, 0)");
                        rig.proxy.cut();
                    }));
            assertThat(rig.inserted()).isEmpty();
        }
    }

    private static void afterCompletion(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                callback.run();
            }
        });
    }
}
