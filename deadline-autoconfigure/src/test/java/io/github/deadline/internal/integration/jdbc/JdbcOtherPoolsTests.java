package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.druid.pool.DruidDataSource;
import com.alibaba.druid.pool.DruidPooledConnection;
import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ContextConsumer;
import org.springframework.jdbc.core.JdbcTemplate;

/** The pools beside HikariCP, each with one connection and a long wait of its own. */
class JdbcOtherPoolsTests {

    private static final int OWN_WAIT_MILLIS = 20_000;

    enum Pool {
        DRUID,
        TOMCAT,
        DBCP
    }

    @ParameterizedTest
    @EnumSource
    void theWaitForAFullPoolEndsWithTheBudgetAndLosesNoConnection(Pool kind) {
        run(kind, context -> {
            DataSource pool = context.getBean(DataSource.class);
            try (Connection held = pool.getConnection();
                    var scope = Deadlines.within(Duration.ofMillis(100))) {
                assertExpires(Phase.POOL, pool::getConnection);
            }
            try (var scope = Deadlines.within(Duration.ofSeconds(10))) {
                assertThat(new JdbcTemplate(pool).queryForObject("select 7", Integer.class))
                        .isEqualTo(7);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionWhoseSessionWasChangedBeforeACutIsNotLentAgain(Pool kind) {
        run(kind, context -> {
            DataSource pool = context.getBean(DataSource.class);
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement();
                    var scope = Deadlines.within(Duration.ofMillis(100))) {
                assertExpires(Phase.SQL, () -> {
                    statement.execute("set app.tenant = 'acme'");
                    statement.execute("select pg_sleep(20)");
                });
            }
            assertThat(new JdbcTemplate(pool)
                            .queryForObject("select current_setting('app.tenant', true)", String.class))
                    .isNull();
        });
    }

    @Test
    void druidStillGivesItsOwnClassOfConnection() {
        run(Pool.DRUID, context -> {
            DruidDataSource pool = context.getBean(DruidDataSource.class);
            try (DruidPooledConnection connection = pool.getConnection();
                    Statement statement = connection.createStatement();
                    var scope = Deadlines.within(Duration.ofMillis(100))) {
                assertExpires(Phase.SQL, () -> statement.execute("select pg_sleep(20)"));
            }
            assertThat(pool.getActiveCount()).isZero();
        });
    }

    private static void run(Pool kind, ContextConsumer<AssertableApplicationContext> test) {
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(DeadlineAutoConfiguration.class, DeadlineJdbcAutoConfiguration.class))
                .withBean(DataSource.class, () -> pool(kind, database), bean -> bean.setDestroyMethodName("close"))
                .run(test);
    }

    private static DataSource pool(Pool kind, TestDatabase database) {
        return switch (kind) {
            case DRUID -> {
                DruidDataSource pool = new DruidDataSource();
                pool.setUrl(database.url());
                pool.setUsername(database.user());
                pool.setMaxActive(1);
                pool.setMaxWait(OWN_WAIT_MILLIS);
                yield pool;
            }
            case TOMCAT -> {
                var pool = new org.apache.tomcat.jdbc.pool.DataSource();
                pool.setDriverClassName("org.postgresql.Driver");
                pool.setUrl(database.url());
                pool.setUsername(database.user());
                pool.setInitialSize(1);
                pool.setMinIdle(1);
                pool.setMaxIdle(1);
                pool.setMaxActive(1);
                pool.setMaxWait(OWN_WAIT_MILLIS);
                yield pool;
            }
            case DBCP -> {
                BasicDataSource pool = new BasicDataSource();
                pool.setUrl(database.url());
                pool.setUsername(database.user());
                pool.setMaxTotal(1);
                pool.setMaxWait(Duration.ofMillis(OWN_WAIT_MILLIS));
                yield pool;
            }
        };
    }
}
