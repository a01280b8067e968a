package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.fixtures.Engine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A request that is cut leaves a sound connection, or none, in a pool of one. */
class MariaDbSessionsIT {

    /** Applications override this method to log or to label their connections. */
    static class LabellingPool extends HikariDataSource {

        @Override
        public Connection getConnection() throws SQLException {
            Connection connection = super.getConnection();
            connection.setClientInfo("ApplicationName", "reports");
            return connection;
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Pools {

        @Bean(defaultCandidate = false)
        LabellingPool subclass(Environment environment) {
            return Apps.single(new LabellingPool(), environment);
        }

        @Bean(defaultCandidate = false)
        org.apache.tomcat.jdbc.pool.DataSource tomcat(Environment environment) {
            var pool = new org.apache.tomcat.jdbc.pool.DataSource();
            pool.setDriverClassName("org.mariadb.jdbc.Driver");
            pool.setUrl(environment.getRequiredProperty("spring.datasource.url"));
            pool.setUsername(environment.getRequiredProperty("spring.datasource.username"));
            pool.setInitialSize(1);
            pool.setMinIdle(1);
            pool.setMaxIdle(1);
            pool.setMaxActive(1);
            return pool;
        }
    }

    @RestController
    @RequestMapping("/{route}")
    static class Reports {

        private final Journal journal;
        private final JdbcTemplate jdbc;
        private final Map<String, DataSource> pools;

        Reports(
                Journal journal,
                JdbcTemplate jdbc,
                @Qualifier("subclass") DataSource subclass,
                @Qualifier("tomcat") DataSource tomcat) {
            this.journal = journal;
            this.jdbc = jdbc;
            this.pools = Map.of("subclass", subclass, "tomcat", tomcat);
        }

        @GetMapping("/with-scratch-table")
        @Transactional
        void withScratchTable(double seconds) {
            jdbc.execute("create temporary table scratch (id int)");
            try {
                journal.read(seconds);
            } finally {
                jdbc.execute("drop temporary table scratch");
            }
        }

        /** The rows fit the driver's buffer, so closing the result shows the pool no error if the socket has gone. */
        @GetMapping("/export")
        int export(String pool, int rows) throws SQLException, InterruptedException {
            int exported = 0;
            try (Connection connection = pools.get(pool).getConnection();
                    Statement statement = connection.createStatement()) {
                statement.setFetchSize(5);
                try (ResultSet result = statement.executeQuery("select seq from seq_1_to_" + rows)) {
                    while (result.next()) {
                        Thread.sleep(5);
                        exported++;
                    }
                }
            }
            return exported;
        }
    }

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.MARIADB);
        app = Apps.over(ledger).pool(1).start(Pools.class, Reports.class);
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aTemporaryTableNeitherStaysNorLiftsTheDeadline(Setup setup) {
        Caller caller = app.caller(setup);
        long started = System.nanoTime();
        Reply reply = caller.admitted("GET", "/with-scratch-table?seconds=3");
        Duration took = Duration.ofNanos(System.nanoTime() - started);

        assertThat(caller.patient().get("/with-scratch-table?seconds=0").status())
                .isEqualTo(200);
        assertThat(reply.status()).isEqualTo(setup == Setup.STOCK ? 200 : 504);
        if (setup != Setup.STOCK) {
            assertThat(took).isLessThan(Duration.ofSeconds(2));
        }
    }

    @ParameterizedTest
    @CsvSource({"STOCK, tomcat", "DEFAULTS, tomcat", "STOCK, subclass", "DEFAULTS, subclass"})
    void theRequestAfterACutStreamGetsALiveConnection(Setup setup, String pool) {
        Caller caller = app.caller(setup);
        String export = "/export?pool=" + pool + "&rows=";
        assertThat(caller.patient().get(export + 1).body()).isEqualTo("1");

        Reply reply = caller.admitted("GET", export + 300);

        assertThat(caller.patient().get(export + 1).body()).isEqualTo("1");
        assertThat(reply.status()).isEqualTo(setup == Setup.STOCK ? 200 : 504);
    }
}
