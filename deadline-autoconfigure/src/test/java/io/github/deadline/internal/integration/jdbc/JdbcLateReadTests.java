package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.TestBudgets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.jdbc.PgBlob;
import org.postgresql.jdbc.PgClob;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.util.FileCopyUtils;

/** What a driver reads only after the statement has returned. */
class JdbcLateReadTests {

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void closingAStreamAfterACheckStopsAServerThatSendsNothing(Engine engine) {
        // Unlike sleep(), benchmark() does not look whether its client is still there.
        String sql = "select repeat('x', 20000), if(seq < 50, 0, benchmark(1e9, md5(seq))) from seq_1_to_50";
        try (Rig rig = Rig.on(engine)) {
            rig.jdbc.setFetchSize(engine == Engine.CONNECTOR_J ? Integer.MIN_VALUE : 10);
            RowCallbackHandler reader = row -> {
                rig.outliveBudget();
                Deadlines.check();
            };
            try (var request = rig.get(2 * BUDGET)) {
                assertExpires(Phase.HANDLER, () -> rig.jdbc.query(sql, reader));
            }
            rig.awaitIdleServer();
        }
    }

    @Test
    void refcursorStopsOnTheServer() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            rig.database.execute("""
                    create function slow(seconds int) returns refcursor stable language plpgsql as $$
                    declare c refcursor; begin open c for select 7 from pg_sleep(seconds); return c; end $$""");
            RowMapper<Integer> first = (row, n) -> {
                ResultSet cursor = (ResultSet) row.getObject("slow");
                return cursor.next() ? cursor.getInt(1) : 0;
            };
            try (var request = rig.get(60_000)) {
                assertThat(inTransaction(rig, "select slow(0)", first)).isEqualTo(7);
            }
            try (var request = rig.get(BUDGET)) {
                assertExpires(Phase.SQL, () -> inTransaction(rig, "select slow(20)", first));
            }
            rig.awaitIdleServer();
            assertThat(rig.writes().arePossible()).isFalse();
        }
    }

    @Test
    void largeObjectIsNotReadPastTheDeadline() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            // It is sparse, so it costs the server nothing to keep.
            long id = rig.direct.queryForObject("select lo_create(0)", Long.class);
            rig.direct.execute("select lo_put(" + id + ", 200e9::bigint, 'x')");
            RowMapper<Long> drain = (row, n) -> {
                try (InputStream bytes = row.getBlob(1).getBinaryStream()) {
                    return bytes.transferTo(OutputStream.nullOutputStream());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
            try (var request = rig.get(BUDGET)) {
                assertExpires(Phase.SQL, () -> inTransaction(rig, "select " + id + "::oid", drain));
            }
            rig.awaitIdleServer();
            assertThat(rig.jdbc.queryForObject("select 1", Integer.class)).isOne();
        }
    }

    @Test
    void largeObjectReadsAsTheDriversOwnDoesAndChangingItIsAWrite() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.get(60_000)) {
            String sql = "select " + rig.direct.queryForObject("select lo_from_bytea(0, 'abc')", Long.class) + "::oid";
            assertThat(inTransaction(rig, sql, JdbcLateReadTests::readEveryWay)).containsOnly("abc");
            assertThat(rig.writes().arePossible()).isFalse();

            inTransaction(rig, sql, (row, n) -> row.getBlob(1).setBytes(1, "x".getBytes(UTF_8)));
            assertThat(rig.writes().hasLastingEffect()).isTrue();
            assertThat(inTransaction(rig, sql, JdbcLateReadTests::readEveryWay)).containsOnly("xbc");
        }
    }

    @Test
    void largeObjectKeepsTheDriversClassAndItsDeadline() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.get(60_000)) {
            String sql = "select " + rig.direct.queryForObject("select lo_from_bytea(0, 'abc')", Long.class) + "::oid";
            inTransaction(rig, sql, (row, n) -> {
                PgBlob blob = (PgBlob) row.getBlob(1);
                assertThat(blob.getBytes(1, 3)).asString(UTF_8).isEqualTo("abc");
                assertThat(((PgClob) row.getClob(1)).getSubString(2, 2)).isEqualTo("bc");
                assertThat(List.of(row.getBlob(1), blob).indexOf(blob)).isOne();
                return blob;
            });

            RowMapper<Long> late = (row, n) -> {
                PgBlob blob = (PgBlob) row.getBlob(1);
                try (var scope = Deadlines.within(Duration.ZERO)) {
                    return blob.length();
                }
            };
            assertExpires(Phase.SQL, () -> inTransaction(rig, sql, late));
        }
    }

    @Test
    void largeObjectOnASilentNetworkEnds() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            String sql = "select " + rig.direct.queryForObject("select lo_from_bytea(0, 'abc')", Long.class) + "::oid";
            try (var request = rig.get(BUDGET)) {
                assertExpires(
                        Phase.SQL,
                        () -> inTransaction(rig, sql, (row, n) -> {
                            rig.proxy.silence();
                            return row.getBlob(1).length();
                        }));
            }
            rig.proxy.restore();
            rig.awaitIdleServer();
        }
    }

    @Test
    void sqliteStopsComputingRows() {
        String numbers = "with recursive n(x) as (select 1 union all select x + 1 from n where x < %s) select x from n";
        BudgetRuntime runtime = TestBudgets.runtime(Clock.system());
        HikariDataSource plain = new HikariDataSource();
        plain.setJdbcUrl("jdbc:sqlite::memory:");
        plain.setMaximumPoolSize(1);
        try (HikariDataSource pool = (HikariDataSource) new DataSourceWrapper(runtime, null).wrap("test", plain)) {
            JdbcTemplate jdbc = new JdbcTemplate(pool);
            jdbc.execute("create table kept (n int)");
            try (var request = ThreadScope.open(TestBudgets.get(runtime, 60_000))) {
                assertThat(jdbc.queryForList(numbers.formatted(3), Integer.class))
                        .containsExactly(1, 2, 3);
            }
            try (var request = ThreadScope.open(TestBudgets.get(runtime, BUDGET))) {
                assertExpires(Phase.SQL, () -> jdbc.queryForList(numbers.formatted("2e8") + " where x = 1"));
            }
            assertThat(jdbc.update("insert into kept values (1)")).isOne();
        }
    }

    private static List<String> readEveryWay(ResultSet row, int number) throws SQLException {
        try {
            Blob blob = row.getObject(1, Blob.class);
            return List.of(
                    new String(blob.getBytes(1, (int) blob.length()), UTF_8),
                    new String(blob.getBinaryStream().readAllBytes(), UTF_8),
                    (char) blob.getBinaryStream().read() + row.getClob(1).getSubString(2, 2),
                    FileCopyUtils.copyToString(row.getClob("oid").getCharacterStream()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> T inTransaction(Rig rig, String sql, RowMapper<T> mapper) {
        return rig.tx.execute(status -> rig.jdbc.queryForObject(sql, mapper));
    }
}
