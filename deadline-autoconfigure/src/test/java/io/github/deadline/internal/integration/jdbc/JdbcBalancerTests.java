package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.DatabaseServer;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.time.Clock;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Two MariaDB servers behind one address. The pool's session on one has the id of a bystander's on the other. */
class JdbcBalancerTests {

    private static final String STUCK = "select 7 + sleep(20)";
    private static final Duration BUDGET = Duration.ofMillis(500);

    private static DatabaseServer first;
    private static DatabaseServer second;

    private volatile IntSupplier route = () -> first.port();
    private final TcpProxy balancer = TcpProxy.balancing(() -> route.getAsInt());
    private final HikariDataSource plain = new HikariDataSource();
    private JdbcTemplate jdbc;
    private Connection bystander;

    @BeforeAll
    static void start() {
        first = DatabaseServer.separate(Engine.MARIADB);
        second = DatabaseServer.separate(Engine.MARIADB);
        for (DatabaseServer server : new DatabaseServer[] {first, second}) {
            on(server).execute("create database shop");
            on(server).execute("create table shop.items (n int)");
        }
    }

    @AfterAll
    static void stop() {
        if (second != null) {
            first.stop();
            second.stop();
        }
    }

    @AfterEach
    void close() throws SQLException {
        balancer.close();
        plain.close();
        if (bystander != null) {
            bystander.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb:", "mariadb:sequential:", "mysql:", "mysql:loadbalance:"})
    void aCancelFindsItsOwnServerAndSparesTheOther(String scheme) throws SQLException {
        long id = connect(scheme);
        AtomicInteger turns = new AtomicInteger();
        route = () -> turns.getAndIncrement() % 2 == 0 ? second.port() : first.port();

        cutAReadBesideAnInsert();

        await().until(() -> !runs(first, id));
        assertThat(turns).hasValueGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb:", "mysql:"})
    void aCancelThatOnlyReachesTheOtherServerIsNotSentAndTheWaitStillEnds(String scheme) throws SQLException {
        connect(scheme);
        route = () -> second.port();

        cutAReadBesideAnInsert();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb:sequential:", "mysql:loadbalance:"})
    void closingAConnectionWithFailoverKillsNothingOnTheOtherServer(String scheme) throws SQLException {
        connect(scheme);
        route = () -> second.port();
        CompletableFuture<Integer> insert = insertSlowly();

        try (var scope = Deadlines.within(BUDGET)) {
            Rig.assertExpires(Phase.SQL, () -> jdbc.queryForObject("select 7 + sleep(2)", Integer.class));
        }

        assertThat(insert).succeedsWithin(Duration.ofSeconds(20)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void identifyingASessionOpensNoTransaction(Engine engine) {
        try (Rig rig = Rig.unstarted(engine, pool -> pool.setAutoCommit(false))) {
            assertThat(rig.jdbc.queryForObject("select @@in_transaction", Integer.class))
                    .isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb:", "mysql:"})
    void aUserWithNoPrivilegesCanStopItsOwnStatement(String scheme) {
        on(first).execute("create user if not exists clerk@'127.0.0.1' identified by 'test-only'");
        on(first).execute("grant select on shop.* to clerk@'127.0.0.1'");
        plain.setPassword("test-only");
        long id = openPool(scheme, "clerk");

        try (var scope = Deadlines.within(BUDGET)) {
            Rig.assertExpires(Phase.SQL, () -> jdbc.queryForObject(STUCK, Integer.class));
        }

        assertThat(runs(first, id)).isFalse();
    }

    @Test
    void aCancelEndsAllOfConnectorJsBatchOnTheServer() {
        try (Rig rig = Rig.on(Engine.CONNECTOR_J)) {
            String[] batch =
                    Collections.nCopies(10, "update items set n = sleep(5)").toArray(String[]::new);

            try (var scope = Deadlines.within(BUDGET)) {
                Rig.assertExpires(Phase.SQL, () -> rig.tx.execute(status -> rig.jdbc.batchUpdate(batch)));
            }

            rig.awaitIdleServer();
        }
    }

    private void cutAReadBesideAnInsert() {
        CompletableFuture<Integer> insert = insertSlowly();

        try (var scope = Deadlines.within(BUDGET)) {
            Rig.assertExpires(Phase.SQL, () -> jdbc.queryForObject(STUCK, Integer.class));
        }

        assertThat(insert).succeedsWithin(Duration.ofSeconds(20)).isEqualTo(1);
    }

    private CompletableFuture<Integer> insertSlowly() {
        return CompletableFuture.supplyAsync(
                () -> over(bystander).update("insert into shop.items values (sleep(2))"),
                task -> new Thread(task).start());
    }

    /** Opens the pool's connection and the bystander's, and returns the id that they share. */
    private long connect(String scheme) throws SQLException {
        long latest = idOf(on(second));
        while (idOf(on(first)) < latest) {
            // Each connection uses up an id.
        }
        long id = openPool(scheme, "root");
        do {
            if (bystander != null) {
                bystander.close();
            }
            bystander = DriverManager.getConnection(url("mariadb:", second.port()), "root", "");
        } while (idOf(over(bystander)) < id);
        assertThat(idOf(over(bystander))).isEqualTo(id);
        return id;
    }

    private long openPool(String scheme, String user) {
        // A pool that is connecting when the balancer closes would otherwise take 30 s to give up.
        String options = "?retriesAllDown=1" + (scheme.contains("mysql") ? "&sslMode=DISABLED" : "");
        plain.setJdbcUrl(url(scheme, balancer.port()) + "shop" + options);
        plain.setUsername(user);
        plain.setMaximumPoolSize(1);
        BudgetRuntime runtime = BudgetRuntime.withDefaults(Clock.system(), new Events() {});
        DataSource pool = new DataSourceWrapper(runtime, null).wrap("test", plain);
        jdbc = new JdbcTemplate(pool);
        return idOf(jdbc);
    }

    private static boolean runs(DatabaseServer server, long id) {
        String sql = "select count(*) from information_schema.processlist where info is not null and id = " + id;
        return on(server).queryForObject(sql, Integer.class) > 0;
    }

    private static long idOf(JdbcTemplate session) {
        return session.queryForObject("select connection_id()", Long.class);
    }

    private static JdbcTemplate over(Connection connection) {
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }

    private static JdbcTemplate on(DatabaseServer server) {
        return new JdbcTemplate(new DriverManagerDataSource(url("mariadb:", server.port()), "root", ""));
    }

    private static String url(String scheme, int port) {
        return "jdbc:" + scheme + "//127.0.0.1:" + port + "/";
    }
}
