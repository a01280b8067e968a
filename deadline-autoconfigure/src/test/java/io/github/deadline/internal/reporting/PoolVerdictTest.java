package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.jdbc.DeadlineDataSources;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Causes each kind of trouble on a pool of its own, side by side, after a calm spell. */
class PoolVerdictTest {

    /** Every 50 ms, so many borrowers come, run SQL for a time, and keep the connection for a time after it. */
    private record Load(int borrowers, int sqlMillis, int idleMillis) {}

    private static final Load CALM = new Load(1, 25, 0);

    private final Map<String, Load> loads = new ConcurrentHashMap<>();
    private final List<HikariDataSource> pools = new ArrayList<>();

    @AutoClose("shutdownNow")
    private final ScheduledExecutorService arrivals = Executors.newSingleThreadScheduledExecutor();

    @AutoClose("shutdownNow")
    private final ExecutorService borrowers = Executors.newCachedThreadPool();

    @Test
    void eachCauseGetsItsOwnVerdict() throws Exception {
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        try (ConfigurableApplicationContext app = start()) {
            PoolWaitEndpoint endpoint = app.getBean(PoolWaitEndpoint.class);
            for (String name : List.of("healthy", "more-traffic", "slower-queries", "held-without-sql")) {
                drive(name, database, CALM, app.getBean(BudgetRuntime.class));
            }
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> endpoint.report().pools().values().stream().allMatch(pool -> pool.calmLoad() != null));

            loads.put("more-traffic", new Load(8, 25, 0));
            loads.put("slower-queries", new Load(1, 200, 0));
            loads.put("held-without-sql", new Load(1, 25, 200));
            drive("saturated", database, new Load(8, 25, 0), app.getBean(BudgetRuntime.class));
            drive("none-returned", database, new Load(1, 0, 600_000), app.getBean(BudgetRuntime.class));

            await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
                Map<String, PoolWaitEndpoint.View> views = endpoint.report().pools();
                assertThat(views)
                        .hasSize(6)
                        .allSatisfy((name, pool) ->
                                assertThat(pool.verdict().cause()).isEqualTo(name));
                assertThat(views.get("more-traffic").verdict().largerPoolHelps())
                        .isTrue();
                assertThat(views.get("more-traffic").topRoutes()).containsEntry("GET /more-traffic", 1.0);
                assertThat(views.get("slower-queries").verdict().largerPoolHelps())
                        .isFalse();
                assertThat(views.get("saturated").offeredUtilization()).isGreaterThan(1);

                assertThat(views.get("healthy").holdMs().p50()).isGreaterThanOrEqualTo(25);
            });
        } finally {
            arrivals.shutdownNow();
            borrowers.shutdownNow();
            pools.forEach(HikariDataSource::close);
        }
    }

    private static ConfigurableApplicationContext start() {
        return new SpringApplicationBuilder(App.class)
                .web(WebApplicationType.NONE)
                .properties("management.endpoints.web.exposure.include=poolwait", "deadline.reporting.window=6s")
                .run();
    }

    private void drive(String name, TestDatabase database, Load load, BudgetRuntime runtime) {
        HikariDataSource hikari = new HikariDataSource();
        hikari.setJdbcUrl(database.url());
        hikari.setUsername(database.user());
        hikari.setMaximumPoolSize(2);
        pools.add(hikari);
        DataSource pool = DeadlineDataSources.wrap(name, hikari);
        loads.put(name, load);
        var unused = arrivals.scheduleAtFixedRate(
                () -> {
                    for (int i = 0; i < loads.get(name).borrowers(); i++) {
                        borrowers.submit(() -> borrow(name, pool, runtime));
                    }
                },
                0,
                50,
                TimeUnit.MILLISECONDS);
    }

    private Void borrow(String name, DataSource pool, BudgetRuntime runtime) throws Exception {
        Load load = loads.get(name);
        try (var scope = ThreadScope.open(runtime.jobBudget(() -> "GET /" + name, 1_000 * Nanos.MILLISECOND));
                Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("select pg_sleep(" + load.sqlMillis() / 1e3 + ")");
            Thread.sleep(load.idleMillis());
            return null;
        }
    }

    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static class App {}
}
