package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.testing.TestBudgets;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.tomcat.jdbc.pool.ConnectionPool;
import org.apache.tomcat.jdbc.pool.JdbcInterceptor;
import org.apache.tomcat.jdbc.pool.PooledConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.actuate.autoconfigure.metrics.jdbc.DataSourcePoolMetricsAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.InfrastructureProxy;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import org.springframework.transaction.support.TransactionTemplate;

/** Ways of setting up a database that work on stock Boot. Where a test takes a flag, false is stock Boot. */
class JdbcHabitsTests {

    private static final ThreadLocal<String> TENANT = new InheritableThreadLocal<>();
    private static final List<String> BORROWED_FOR = new CopyOnWriteArrayList<>();

    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    private final JdbcTemplate direct = new JdbcTemplate(new DriverManagerDataSource(url));

    JdbcHabitsTests() {
        direct.execute("create table items (id int)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aManagerThatWasGivenThePoolItselfRollsBackWhatWentThroughTheBean(boolean starter) {
        HikariDataSource pool = hikari();
        app(starter).withBean(HikariDataSource.class, () -> pool).run(context -> {
            new TransactionTemplate(new JdbcTransactionManager(pool)).executeWithoutResult(transaction -> {
                new JdbcTemplate(context.getBean(DataSource.class)).update("insert into items values (1)");
                transaction.setRollbackOnly();
            });

            assertThat(rows()).isZero();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDecoratorThatNamesItsPoolSharesItsTransactions(boolean starter) {
        app(starter)
                .withBean("pool", HikariDataSource.class, this::hikari)
                .withBean(Decorator.class)
                .run(context -> {
                    new TransactionTemplate(new JdbcTransactionManager(context.getBean(HikariDataSource.class)))
                            .executeWithoutResult(transaction -> {
                                new JdbcTemplate(context.getBean(Decorator.class))
                                        .update("insert into items values (1)");
                                transaction.setRollbackOnly();
                            });

                    assertThat(rows()).isZero();
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRouterStillChoosesWhichTransactionItJoins(boolean starter) {
        app(starter).withBean(Router.class).run(context -> {
            Router router = context.getBean(Router.class);

            assertThat(TransactionSynchronizationUtils.unwrapResourceIfNecessary(router))
                    .isEqualTo("chosen");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlySuchAManagersTransactionIsUnwatched(boolean onPoolItself) {
        HikariDataSource pool = hikari();
        app(true).withBean(HikariDataSource.class, () -> pool).run(context -> {
            DataSource bean = context.getBean(DataSource.class);
            Budget post = TestBudgets.post(context.getBean(BudgetRuntime.class), 60_000);
            try (var request = ThreadScope.open(post)) {
                new TransactionTemplate(new JdbcTransactionManager(onPoolItself ? pool : bean))
                        .executeWithoutResult(transaction -> new JdbcTemplate(bean).execute("select 1"));
            }

            assertThat(post.request().writes().arePossible()).isEqualTo(onPoolItself);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSecondPoolCanBeDerivedFromTheFirst(boolean starter) {
        app(starter)
                .withBean("primary", HikariDataSource.class, this::hikari)
                .withUserConfiguration(Replica.class)
                .run(context -> assertThat(new JdbcTemplate(context.getBean("replica", HikariDataSource.class))
                                .update("insert into items values (1)"))
                        .isOne());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bootsGaugesShowTheConnectionsInUse(boolean starter) {
        app(starter)
                .withBean(SimpleMeterRegistry.class)
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class, DataSourcePoolMetricsAutoConfiguration.class))
                .run(context -> {
                    MeterRegistry meters = context.getBean(MeterRegistry.class);
                    try (Connection held = context.getBean(DataSource.class).getConnection()) {
                        context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(meters));

                        assertThat(meters.get("jdbc.connections.active").gauge().value())
                                .isOne();
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDriverFromBeforeJdbc4Works(boolean starter) {
        Set<String> newer = Set.of("isWrapperFor", "unwrap", "getFunctions", "getSchema", "abort");
        MethodInterceptor old = new MethodInterceptor() {
            @Override
            public Object invoke(MethodInvocation call) throws Throwable {
                if (newer.contains(call.getMethod().getName())) {
                    throw new AbstractMethodError();
                }
                Object result = call.proceed();
                return result instanceof DatabaseMetaData metadata ? advised(metadata, this) : result;
            }
        };
        app(starter).withBean(DataSource.class, () -> driver(old)).run(context -> {
            try (var scope = Deadlines.within(Duration.ofMinutes(1))) {
                assertThat(new JdbcTemplate(context.getBean(DataSource.class))
                                .queryForObject("select abs(-7)", Integer.class))
                        .isEqualTo(7);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPoolsHookSeesTheTenantOfEachBorrower(boolean starter) {
        var pool = new org.apache.tomcat.jdbc.pool.DataSource();
        pool.setDriverClassName("org.h2.Driver");
        pool.setUrl(url);
        pool.setInitialSize(0);
        pool.setJdbcInterceptors("ConnectionState;" + TenantHook.class.getName());
        BORROWED_FOR.clear();
        app(starter)
                .withBean(DataSource.class, () -> pool, bean -> bean.setDestroyMethodName("close"))
                .run(context -> {
                    DataSource bean = context.getBean(DataSource.class);
                    try (var scope = Deadlines.within(Duration.ofMinutes(1));
                            Connection first = borrowFor("acme", bean);
                            Connection second = borrowFor("globex", bean)) {
                        assertThat(BORROWED_FOR).containsExactly("acme", "globex");
                    }
                });
    }

    @Test
    void workThatIsLeftOpenOnADroppedConnectionIsNotCommittedByItsClosing() {
        HikariDataSource pool = new HikariDataSource();
        // As Oracle's driver does.
        pool.setDataSource(driver(call -> {
            if (call.getMethod().getName().equals("close")) {
                ((Connection) call.getThis()).commit();
            }
            return call.proceed();
        }));
        app(true).withBean(HikariDataSource.class, () -> pool).run(context -> {
            Budget post = TestBudgets.post(context.getBean(BudgetRuntime.class), 60_000);
            try (var request = ThreadScope.open(post);
                    Connection connection = context.getBean(DataSource.class).getConnection();
                    Statement statement = connection.createStatement()) {
                connection.setSchema("PUBLIC");
                connection.setAutoCommit(false);
                statement.execute("insert into items values (1)");
                try (var scope = Deadlines.within(Duration.ZERO)) {
                    assertThatThrownBy(Deadlines::check).matches(Deadlines::isExceeded);
                }
            }
        });

        assertThat(rows()).isZero();
    }

    private static ApplicationContextRunner app(boolean starter) {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(DeadlineAutoConfiguration.class, DeadlineJdbcAutoConfiguration.class))
                .withPropertyValues("deadline.enabled=" + starter);
    }

    private HikariDataSource hikari() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        return pool;
    }

    /** H2's connections, with the habits of another driver. */
    private DataSource driver(MethodInterceptor habits) {
        return new AbstractDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return (Connection) advised(direct.getDataSource().getConnection(), habits);
            }

            @Override
            public Connection getConnection(String user, String password) throws SQLException {
                return getConnection();
            }

            @Override
            public void setLoginTimeout(int seconds) {}
        };
    }

    private static Object advised(Object target, MethodInterceptor advice) {
        ProxyFactory proxy = new ProxyFactory(target);
        proxy.addAdvice(advice);
        return proxy.getProxy();
    }

    private static Connection borrowFor(String tenant, DataSource pool) throws SQLException {
        TENANT.set(tenant);
        try {
            return pool.getConnection();
        } finally {
            TENANT.remove();
        }
    }

    private int rows() {
        return direct.queryForObject("select count(*) from items", Integer.class);
    }

    static class Decorator extends DelegatingDataSource implements InfrastructureProxy {

        Decorator(HikariDataSource pool) {
            super(pool);
        }

        @Override
        public Object getWrappedObject() {
            return getTargetDataSource();
        }
    }

    static class Router extends DriverManagerDataSource implements InfrastructureProxy {

        @Override
        public Object getWrappedObject() {
            return "chosen";
        }
    }

    static class Replica {

        @Bean
        DataSource replica(HikariDataSource primary) {
            return DataSourceBuilder.derivedFrom(primary).build();
        }
    }

    public static class TenantHook extends JdbcInterceptor {

        @Override
        public void reset(ConnectionPool pool, PooledConnection connection) {
            if (connection != null) {
                BORROWED_FOR.add(String.valueOf(TENANT.get()));
            }
        }
    }
}
