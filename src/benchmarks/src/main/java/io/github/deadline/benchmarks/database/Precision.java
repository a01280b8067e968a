package io.github.deadline.benchmarks.database;

import io.github.deadline.Deadlines;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.Random;
import javax.sql.DataSource;

/** How long after its deadline a wait ends. */
final class Precision {

    private static final int SAMPLES = 300;
    private static final int WARM_UP = 30;

    private Precision() {}

    static void print(DataSource stock, DataSource bounded) throws SQLException {
        System.out.println(
                "\n| Wait, with a budget of 20 to 30 ms | Samples | Median ms late | p99 |\n|---|---|---|---|");
        try (Connection only = bounded.getConnection()) {
            print(
                    "Full pool",
                    bounded,
                    WARM_UP,
                    SAMPLES,
                    source -> source.getConnection().close());
        }
        print("Running statement", bounded, WARM_UP, SAMPLES, source -> sleep(source, 0));
        print("Running statement, `setQueryTimeout(1)`", stock, 0, 5, source -> sleep(source, 1));
    }

    private static void sleep(DataSource source, int timeoutSeconds) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(timeoutSeconds);
            statement.execute("select pg_sleep(10)");
        }
    }

    private static void print(String name, DataSource source, int warmUp, int samples, Work wait) {
        Random random = new Random(1);
        double[] late = new double[samples];
        for (int i = -warmUp; i < samples; i++) {
            Duration budget = Duration.ofNanos(random.nextLong(20_000_000, 30_000_000));
            late[Math.max(0, i)] = millisLate(source, budget, wait);
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %.2f | %.2f |%n",
                name,
                samples,
                DatabaseBenchmark.percentile(late, 0.5),
                DatabaseBenchmark.percentile(late, 0.99));
    }

    private static double millisLate(DataSource source, Duration budget, Work wait) {
        long start = System.nanoTime();
        try (var scope = Deadlines.within(budget)) {
            wait.run(source);
        } catch (SQLException e) {
            if (Deadlines.isExceeded(e) || "57014".equals(e.getSQLState())) {
                return (System.nanoTime() - start - budget.toNanos()) / 1e6;
            }
            throw new IllegalStateException(e);
        }
        throw new IllegalStateException("The wait was not cut");
    }
}
