package io.github.deadline.it.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.p6spy.engine.spy.P6DataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.integration.cloud.DeadlineRefreshAutoConfiguration;
import io.github.deadline.internal.integration.jdbc.DeadlineJdbcAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.jdbc.DeadlineDataSources;
import jakarta.annotation.PostConstruct;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.ConfigurationPropertiesAutoConfiguration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cloud.autoconfigure.ConfigurationPropertiesRebinderAutoConfiguration;
import org.springframework.cloud.autoconfigure.RefreshAutoConfiguration;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.cloud.context.properties.ConfigurationPropertiesRebinder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** The ways in which applications declare and combine data sources. */
class DataSourceShapesIT {

    private final TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(DeadlineAutoConfiguration.class, DeadlineJdbcAutoConfiguration.class));

    @AfterEach
    void closePools() {
        pools.forEach(HikariDataSource::close);
    }

    @Test
    void severalPoolsBehindALazyRouterAreEachBoundedOnce() {
        runner.withBean("first", HikariDataSource.class, this::pool)
                .withBean("second", HikariDataSource.class, this::pool)
                .withUserConfiguration(LazyRouting.class)
                .run(context -> {
                    DataSource lazy = context.getBean("lazy", DataSource.class);
                    assertStatementIsBounded(lazy);
                    assertAcquireIsBounded(context.getBean("first", DataSource.class));
                    try (Connection held =
                                    context.getBean("second", DataSource.class).getConnection();
                            Connection untouched = lazy.getConnection()) {
                        assertExpires(Phase.POOL, untouched::createStatement);
                    }
                    assertThat(context.getBean(CoverageReport.class).beans())
                            .containsOnlyKeys("first", "second")
                            .allSatisfy((name, pool) -> assertThat(pool.level()).isEqualTo(Coverage.Level.ENFORCED));
                });
    }

    @Test
    void poolThatIsNoBeanIsReportedUntilItIsWrapped() {
        runner.withBean("bare", DataSource.class, () -> router(pool()))
                .withBean("wrapped", DataSource.class, () -> router(DeadlineDataSources.wrap("tenant", pool())))
                .run(context -> {
                    assertStatementIsBounded(context.getBean("wrapped", DataSource.class));
                    assertAcquireIsBounded(context.getBean("wrapped", DataSource.class));
                    assertThat(context.getBean(CoverageReport.class).gaps()).containsOnlyKeys("bare");
                    assertThat(context.getBean(BudgetRuntime.class).unseenWork().clients())
                            .containsExactly("the data source 'bare'");
                });
    }

    @Test
    void cursorIsCutWhileItFetches() {
        String sql = "select x, pg_sleep(case when x < 5 then 0 else 100 end) from generate_series(1, 9) x";
        runner.withBean(HikariDataSource.class, this::pool).run(context -> {
            try (Connection connection = context.getBean(DataSource.class).getConnection();
                    Statement statement = connection.createStatement();
                    var scope = Deadlines.within(Duration.ofSeconds(60))) {
                connection.setAutoCommit(false);
                statement.setFetchSize(4);
                ResultSet rows = statement.executeQuery(sql);
                for (int x = 1; x < 5; x++) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getInt(1)).isEqualTo(x);
                }
                assertExpires(Phase.SQL, rows::next);
            }
        });
    }

    @Test
    void wrappingChangesNothingWithTheStarterOff() {
        HikariDataSource pool = pool();
        runner.withPropertyValues("deadline.enabled=false")
                .withBean(DataSource.class, () -> DeadlineDataSources.wrap("tenant", pool))
                .run(context -> assertThat(context.getBean(DataSource.class)).isSameAs(pool));
    }

    @Test
    void refreshedPoolIsBoundedAgainAndTheOldOneIsClosed() {
        Supplier<HikariDataSource> maker = this::pool;
        runner.withBean("maker", Supplier.class, () -> maker)
                .withConfiguration(AutoConfigurations.of(RefreshAutoConfiguration.class))
                .withUserConfiguration(Refreshed.class)
                .run(context -> {
                    HikariDataSource source = context.getBean(HikariDataSource.class);
                    assertAcquireIsBounded(source);
                    context.getBean(org.springframework.cloud.context.scope.refresh.RefreshScope.class)
                            .refreshAll();

                    assertAcquireIsBounded(source);
                    assertStatementIsBounded(source);
                    assertThat(pools).extracting(HikariDataSource::isClosed).containsExactly(true, false);
                    assertThat(context.getBean(CoverageReport.class).beans()).containsOnlyKeys("refreshed");
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefreshBindsASourcesSettingsAgain(boolean starter) {
        runner.withPropertyValues(
                        "deadline.enabled=" + starter,
                        "reporting.url=" + database.url(),
                        "reporting.username=" + database.user())
                .withConfiguration(AutoConfigurations.of(
                        DeadlineRefreshAutoConfiguration.class,
                        ConfigurationPropertiesAutoConfiguration.class,
                        ConfigurationPropertiesRebinderAutoConfiguration.class))
                .withUserConfiguration(Rebound.class)
                .run(context -> {
                    DriverManagerDataSource source = context.getBean(DriverManagerDataSource.class);
                    TestPropertyValues.of("reporting.schema=public").applyTo(context);
                    context.getBean(ConfigurationPropertiesRebinder.class).rebind();

                    assertThat(source.getUrl()).isEqualTo(database.url());
                    assertThat(source.getSchema()).isEqualTo("public");
                    if (starter) {
                        assertStatementIsBounded(source);
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefreshRunsAPrivateCallbackOnTheSourceItself(boolean starter) {
        runner.withPropertyValues("deadline.enabled=" + starter, "own.url=" + database.url())
                .withConfiguration(AutoConfigurations.of(
                        DeadlineRefreshAutoConfiguration.class,
                        ConfigurationPropertiesAutoConfiguration.class,
                        ConfigurationPropertiesRebinderAutoConfiguration.class))
                .withUserConfiguration(OwnSource.class)
                .run(context -> {
                    TestPropertyValues.of("own.schema=public").applyTo(context);
                    context.getBean(ConfigurationPropertiesRebinder.class).rebind();

                    assertThat(context.getBean(OwnSource.class).schemas()).endsWith("public");
                });
    }

    @ConfigurationProperties("own")
    public static class OwnSource extends DriverManagerDataSource {

        private final List<String> schemas = new ArrayList<>();

        @PostConstruct
        private void noteSchema() {
            schemas.add(getSchema());
        }

        public List<String> schemas() {
            return schemas;
        }
    }

    static class Rebound {

        @Bean
        @ConfigurationProperties("reporting")
        DriverManagerDataSource reporting() {
            return new DriverManagerDataSource();
        }
    }

    @Test
    void handMadeDecoratorIsNotWrappedASecondTime() {
        runner.withBean("pool", HikariDataSource.class, this::pool)
                .withUserConfiguration(Decorated.class)
                .run(context -> {
                    DataSource spy = context.getBean("spy", DataSource.class);
                    assertThat(spy).isExactlyInstanceOf(P6DataSource.class);
                    assertStatementIsBounded(spy);
                    assertAcquireIsBounded(spy);
                });
    }

    @Test
    void anotherPoolHasItsStatementsBoundedAndIsToldOfItsAcquire() {
        runner.withBean("dbcp", BasicDataSource.class, () -> {
                    BasicDataSource pool = new BasicDataSource();
                    // With no size there is no queue that the starter could follow.
                    pool.setMaxTotal(-1);
                    pool.setUrl(database.url());
                    pool.setUsername(database.user());
                    return pool;
                })
                .run(context -> {
                    BasicDataSource pool = context.getBean(BasicDataSource.class);
                    assertStatementIsBounded(pool);
                    assertThat(pool.getNumActive()).isZero();
                    assertThat(context.getBean(CoverageReport.class)
                                    .gaps()
                                    .get("dbcp")
                                    .reason())
                            .contains("the wait for a connection does not");
                });
    }

    @Test
    void subclassKeepsItsOwnGetConnection() {
        runner.withBean(TenantPool.class, () -> configure(new TenantPool())).run(context -> {
            TenantPool pool = context.getBean(TenantPool.class);
            assertStatementIsBounded(pool);
            try (var scope = Deadlines.within(Duration.ofSeconds(60))) {
                assertThat(new JdbcTemplate(pool).queryForObject("show app.tenant", String.class))
                        .isEqualTo("a");
            }
        });
    }

    @Test
    void finalClassStaysInjectableAndIsReported() {
        runner.withBean("sealed", FinalSource.class, () -> new FinalSource(database))
                .run(context -> {
                    assertThat(context.getBean(CoverageReport.class).gaps()).containsOnlyKeys("sealed");
                    assertStatementIsBounded(DeadlineDataSources.wrap("sealed", context.getBean(FinalSource.class)));
                });
    }

    private HikariDataSource pool() {
        return configure(new HikariDataSource());
    }

    private <T extends HikariDataSource> T configure(T pool) {
        pool.setJdbcUrl(database.url());
        pool.setUsername(database.user());
        pool.setMaximumPoolSize(1);
        pools.add(pool);
        return pool;
    }

    private static AbstractRoutingDataSource router(DataSource target) {
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "only";
            }
        };
        router.setTargetDataSources(Map.of("only", target));
        return router;
    }

    private static void assertStatementIsBounded(DataSource source) {
        JdbcTemplate jdbc = new JdbcTemplate(source);
        jdbc.execute("select 1");
        assertExpires(Phase.SQL, () -> jdbc.execute("select pg_sleep(100)"));
        assertThat(jdbc.queryForList("select query from pg_stat_activity where wait_event = 'PgSleep'"))
                .isEmpty();
    }

    private static void assertAcquireIsBounded(DataSource source) throws SQLException {
        try (Connection held = source.getConnection()) {
            assertExpires(Phase.POOL, source::getConnection);
        }
    }

    private static void assertExpires(Phase phase, ThrowingCallable call) {
        try (var scope = Deadlines.within(Duration.ofMillis(200))) {
            assertThat(Expiries.find(catchThrowable(call)))
                    .extracting(DeadlineExceededException::phase)
                    .isEqualTo(phase);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class LazyRouting {

        @Bean
        DataSource routing(HikariDataSource second) {
            return router(second);
        }

        @Bean
        DataSource lazy(DataSource routing) {
            return new LazyConnectionDataSourceProxy(routing);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Refreshed {

        @Bean
        @RefreshScope
        HikariDataSource refreshed(Supplier<HikariDataSource> maker) {
            return maker.get();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Decorated {

        @Bean
        DataSource spy(HikariDataSource pool) {
            return new P6DataSource(pool);
        }
    }

    public static class TenantPool extends HikariDataSource {

        @Override
        public Connection getConnection() throws SQLException {
            Connection connection = super.getConnection();
            try (Statement statement = connection.createStatement()) {
                statement.execute("set app.tenant = 'a'");
            }
            return connection;
        }
    }

    public static final class FinalSource extends DriverManagerDataSource {

        FinalSource(TestDatabase database) {
            super(database.url(), database.user(), database.password());
        }
    }
}
