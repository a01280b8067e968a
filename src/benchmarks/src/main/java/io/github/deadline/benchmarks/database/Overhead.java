package io.github.deadline.benchmarks.database;

import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/**
 * What the starter adds to a borrow, a query and a return. A round trip drifts by more than that, so the variants take
 * turns in short rounds, and each is compared with the stock pool in the same round.
 */
final class Overhead {

    private static final Duration BUDGET = Duration.ofSeconds(5);
    private static final long WARM_UP_NANOS = TimeUnit.SECONDS.toNanos(4);

    private static final String ROWS =
            "create table %s as select x as id, md5(x::text) as name, x * 3 as total from generate_series(1, %d) x";

    private record Variant(DataSource source, Work work) {}

    private Overhead() {}

    static void print(TestDatabase database, DataSource stock, DataSource bounded) throws SQLException {
        database.execute(
                ROWS.formatted("orders", 10_000),
                ROWS.formatted("archive", 100_000),
                "create table lines (id int, name text, total int)",
                "alter table orders add primary key (id)",
                "vacuum analyze");
        System.out.println("| Work | Stock µs | Stock again | No deadline | Under a deadline |\n|---|---|---|---|---|");
        print("`select 1`", stock, bounded, 600, 100, Overhead::selectOne);
        print("A transaction of 5 queries", stock, bounded, 300, 20, source -> transact(source, 5));
        print("A transaction of 50 queries", stock, bounded, 300, 2, source -> transact(source, 50));
        print("A batch of 100 rows", stock, bounded, 300, 4, source -> insert(source, 100));
        print("A batch of 1,000 rows", stock, bounded, 200, 1, source -> insert(source, 1000));
        print("10,000 rows", stock, bounded, 300, 1, source -> readRows(source, "orders", 10_000, 0));
        print("100,000 rows", stock, bounded, 60, 1, source -> readRows(source, "archive", 100_000, 0));
        print(
                "10,000 rows, streamed by 1,000",
                stock,
                bounded,
                300,
                1,
                source -> readRows(source, "orders", 10_000, 1000));
    }

    private static void print(String name, DataSource stock, DataSource bounded, int rounds, int turn, Work work)
            throws SQLException {
        Work underDeadline = source -> {
            try (var scope = Deadlines.within(BUDGET)) {
                work.run(source);
            }
        };
        // The second stock variant shows the noise.
        List<Variant> variants = List.of(
                new Variant(stock, work),
                new Variant(stock, work),
                new Variant(bounded, work),
                new Variant(bounded, underDeadline));
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
            for (Variant variant : variants) {
                micros(variant, turn);
            }
        }
        double[][] micros = new double[variants.size()][rounds];
        List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3));
        Random random = new Random(1);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(order, random);
            for (int variant : order) {
                micros[variant][round] = micros(variants.get(variant), turn);
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1f | %+.1f%% | %+.1f%% | %+.1f%% |%n",
                name,
                DatabaseBenchmark.percentile(micros[0], 0.5),
                percentAdded(micros[1], micros[0]),
                percentAdded(micros[2], micros[0]),
                percentAdded(micros[3], micros[0]));
    }

    private static double percentAdded(double[] micros, double[] stock) {
        double[] added = new double[stock.length];
        Arrays.setAll(added, round -> 100 * (micros[round] / stock[round] - 1));
        return DatabaseBenchmark.percentile(added, 0.5);
    }

    private static double micros(Variant variant, int times) throws SQLException {
        long start = System.nanoTime();
        for (int i = 0; i < times; i++) {
            variant.work().run(variant.source());
        }
        return (System.nanoTime() - start) / 1e3 / times;
    }

    private static void selectOne(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement("select 1");
                ResultSet rows = statement.executeQuery()) {
            Assert.state(rows.next() && rows.getInt(1) == 1, "Wrong answer");
        }
    }

    /** Through Spring's templates, as an application would. */
    private static void transact(DataSource source, int queries) {
        JdbcTemplate jdbc = new JdbcTemplate(source);
        new TransactionTemplate(new JdbcTransactionManager(source)).executeWithoutResult(status -> {
            for (int id = 1; id <= queries; id++) {
                Integer total = jdbc.queryForObject("select total from orders where id = ?", Integer.class, id);
                Assert.state(total != null && total == id * 3, "Wrong answer");
            }
        });
    }

    private static void insert(DataSource source, int rows) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement("insert into lines values (?, ?, ?)")) {
            connection.setAutoCommit(false);
            for (int id = 0; id < rows; id++) {
                statement.setInt(1, id);
                statement.setString(2, "front row");
                statement.setInt(3, id * 3);
                statement.addBatch();
            }
            Assert.state(statement.executeBatch().length == rows, "Wrong answer");
            connection.rollback();
        }
    }

    private static void readRows(DataSource source, String table, int count, int fetchSize) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement("select id, name, total from " + table)) {
            // PostgreSQL's driver streams only inside a transaction.
            connection.setAutoCommit(fetchSize == 0);
            statement.setFetchSize(fetchSize);
            int sound = 0;
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    sound += rows.getInt(1) * 3 == rows.getInt(3)
                                    && !rows.getString(2).isEmpty()
                            ? 1
                            : 0;
                }
            }
            Assert.state(sound == count, "Wrong answer");
        }
    }
}
