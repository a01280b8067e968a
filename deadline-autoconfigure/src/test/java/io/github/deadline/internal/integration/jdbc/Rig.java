package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.TestBudgets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A wrapped pool on a database of its own, reached through a proxy. Its table starts with one row, whose id is 0. */
final class Rig implements AutoCloseable {

    /** Long enough for the statements before the one that a test cuts, on a loaded machine. */
    static final long BUDGET = 300;

    final List<Events.PoolOutcome> waits = new CopyOnWriteArrayList<>();
    final List<Long> sqlNanos = new CopyOnWriteArrayList<>();
    final BudgetRuntime runtime = BudgetRuntime.withDefaults(Clock.system(), new Events() {
        @Override
        public void poolWaited(String pool, long waitNanos, PoolOutcome outcome) {
            waits.add(outcome);
        }

        @Override
        public void poolReleased(String pool, Budget budget, long holdNanos, long inSql) {
            sqlNanos.add(inSql);
        }
    });

    final Engine engine;
    final TestDatabase database;
    final TcpProxy proxy;
    final HikariDataSource pool;
    final JdbcTemplate jdbc;
    final TransactionTemplate tx;

    /** Goes round the proxy and the starter. */
    final JdbcTemplate direct;

    private Budget budget;

    private Rig(Engine engine, Consumer<HikariDataSource> settings) {
        this.engine = engine;
        database = TestDatabase.create(engine);
        database.execute("create table items (id int primary key, n int)", "insert into items values (0, 0)");
        proxy = engine == Engine.H2 ? null : TcpProxy.to(database.server().port());
        HikariDataSource plain = new HikariDataSource();
        plain.setJdbcUrl(proxy == null ? database.url() : database.url(proxy));
        plain.setUsername(database.user());
        plain.setMaximumPoolSize(1);
        settings.accept(plain);
        pool = (HikariDataSource) new DataSourceWrapper(runtime, null).wrap("test", plain);
        jdbc = new JdbcTemplate(pool);
        tx = new TransactionTemplate(new JdbcTransactionManager(pool));
        direct = new JdbcTemplate(new DriverManagerDataSource(database.url(), database.user(), ""));
    }

    /** With a pool of one connection, so that whatever a test leaves on it reaches the next borrower. */
    static Rig on(Engine engine) {
        return on(engine, pool -> {});
    }

    static Rig on(Engine engine, Consumer<HikariDataSource> settings) {
        Rig rig = unstarted(engine, settings);
        rig.tx.executeWithoutResult(status -> rig.jdbc.update("update items set n = ?", 0));
        rig.waits.clear();
        rig.sqlNanos.clear();
        return rig;
    }

    static Rig unstarted(Engine engine, Consumer<HikariDataSource> settings) {
        return new Rig(engine, settings);
    }

    DeadlineScope get(long millis) {
        return open(TestBudgets.get(runtime, millis));
    }

    DeadlineScope post(long millis) {
        return open(TestBudgets.post(runtime, millis));
    }

    DeadlineScope open(Budget opened) {
        budget = opened;
        return ThreadScope.open(opened);
    }

    Writes writes() {
        return budget.request().writes();
    }

    void outliveBudget() {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .until(() -> budget.remainingAt(System.nanoTime()) < 0);
    }

    void insert(int id) {
        jdbc.update("insert into items values (?, 0)", id);
    }

    List<Integer> inserted() {
        return direct.queryForList("select id from items where id > 0 order by id", Integer.class);
    }

    /** A read that would outlast any test. */
    String endless() {
        return engine == Engine.H2
                ? "select count(*) from system_range(1, 999999) a, system_range(1, 999999) b where a.x + b.x < 0"
                : sleep(100);
    }

    String sleep(double seconds) {
        return engine == Engine.POSTGRESQL
                ? "select 7 from pg_sleep(" + seconds + ")"
                : "select 7 + sleep(" + seconds + ")";
    }

    long sessionId() {
        return jdbc.queryForObject(
                switch (engine) {
                    case POSTGRESQL -> "select pg_backend_pid()";
                    case MARIADB, CONNECTOR_J -> "select connection_id()";
                    case H2 -> "select session_id()";
                },
                Long.class);
    }

    /** Locks row 0 until the result is closed. */
    Connection lockRow() throws SQLException {
        Connection locker = database.connect();
        locker.setAutoCommit(false);
        try (Statement statement = locker.createStatement()) {
            statement.execute("update items set n = -1 where id = 0");
        }
        return locker;
    }

    void lockRowFor(long millis) throws SQLException {
        Connection locker = lockRow();
        after(millis, () -> locker.close());
    }

    void awaitIdleServer() {
        String running = switch (engine) {
            case POSTGRESQL ->
                "select count(*) from pg_stat_activity where state = 'active' and datname = current_database()"
                        + " and backend_type = 'client backend'";
            case MARIADB, CONNECTOR_J ->
                "select count(*) from information_schema.processlist where info is not null and db = database()";
            case H2 -> "select count(*) from information_schema.sessions where executing_statement is not null";
        };
        await().pollDelay(Duration.ZERO).until(() -> direct.queryForObject(running, Integer.class) == 1);
    }

    static void after(long millis, ThrowingCallable action) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, task -> new Thread(task).start())
                .execute(() -> assertThat(catchThrowable(action)).isNull());
    }

    /** Asserts that {@code call} expires in {@code phase}, far sooner than any limit of the pool or the driver. */
    static Throwable assertExpires(Phase phase, ThrowingCallable call) {
        long start = System.nanoTime();
        Throwable failure = catchThrowable(call);
        assertThat(Expiries.find(failure)).as("the expiry in %s", failure).isNotNull();
        assertThat(Expiries.find(failure).phase()).isEqualTo(phase);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMillis(4500));
        return failure;
    }

    @Override
    public void close() {
        if (proxy != null) {
            proxy.restore();
        }
        pool.close();
        if (proxy != null) {
            proxy.close();
        }
    }
}
