package io.github.deadline.it.harm;

import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.OpenLoop;
import io.github.deadline.it.shared.ClientTimer;
import io.github.deadline.reactor.ReactorDeadlines;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;

/** Run by the {@code technologies} profile. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class R2dbcBenchmark {

    private static final int ROW_BYTES = 100;
    private static final int POOL = 4;
    private static final double QUERY_SECONDS = 0.05;
    private static final double LIMIT = POOL / QUERY_SECONDS;
    private static final Duration BUDGET = Duration.ofSeconds(1);
    private static final Duration SURGE = Duration.ofSeconds(10);
    private static final Duration SETTLED = Duration.ofSeconds(2);

    @Test
    void postgreSql() throws Exception {
        try (Ledger ledger = new Ledger(Engine.POSTGRESQL)) {
            Map<String, Object> settings = Map.of(
                    "spring.r2dbc.url",
                    ledger.database().url().replace("jdbc:", "r2dbc:"),
                    "spring.r2dbc.username",
                    ledger.database().user(),
                    "spring.r2dbc.pool.initial-size",
                    POOL,
                    "spring.r2dbc.pool.max-size",
                    POOL,
                    "broker.port",
                    0);
            try (Twins app = new Twins(setup -> settings, List.of(Statements.class))) {
                BeanFactory starter = app.context(Setup.DEFAULTS);
                ClientTimer timer = new ClientTimer(app.context(Setup.STOCK), starter);
                timer.printCost(
                        "R2DBC, a query",
                        application -> bytes -> query(
                                application,
                                "select repeat('x', %d) from generate_series(1, %d)"
                                        .formatted(ROW_BYTES, bytes / ROW_BYTES)));
                timer.printLateness("R2DBC", () -> query(starter, "select 0 from pg_sleep(20)"));
                // Stock goes last, since its queries outlast the surge.
                printSurge(app, Setup.DEFAULTS);
                printSurge(app, Setup.STOCK);
            }
        }
    }

    private static void query(BeanFactory application, String sql) {
        Flux<Object> rows = application
                .getBean(DatabaseClient.class)
                .sql(sql)
                .map(row -> row.get(0))
                .all();
        Deadlines.current()
                .map(deadline -> rows.transform(ReactorDeadlines.<Object>within(deadline.remaining())))
                .orElse(rows)
                .blockLast();
    }

    private static void printSurge(Twins app, Setup setup) {
        String path = R2dbcContract.path("/each", "select 0 from pg_sleep(" + QUERY_SECONDS + ")");
        Caller caller = new Caller(app.origin(setup) + setup.prefix(), (int) BUDGET.toMillis());
        new OpenLoop(LIMIT / 2, SETTLED, 1)
                .run(due -> caller.start("GET", path))
                .join();
        long start = System.nanoTime();
        long good = new OpenLoop(3 * LIMIT, SURGE, 2)
                        .run(due -> caller.start("GET", path).handle((reply, failure) -> {
                            long now = System.nanoTime();
                            return reply != null
                                    && reply.status() == 200
                                    && now - due <= BUDGET.toNanos()
                                    && now - start >= SETTLED.toNanos()
                                    && now - start < SURGE.toNanos();
                        }))
                        .join()
                        .stream()
                        .filter(Boolean::booleanValue)
                        .count();
        System.out.printf(
                Locale.ROOT,
                "| R2DBC in a surge, %s | %.1f%% |%n",
                setup,
                100 * good / (LIMIT * SURGE.minus(SETTLED).toSeconds()));
    }
}
