package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.fixtures.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What a request did to its database session does not reach the next borrower of the pool's only connection. */
@Execution(ExecutionMode.SAME_THREAD)
class PostgresSessionsIT {

    @RestController
    @RequestMapping("/{route}")
    static class Reports {

        private final Journal journal;
        private final JdbcTemplate jdbc;
        private final DataSource source;

        Reports(Journal journal, JdbcTemplate jdbc, DataSource source) {
            this.journal = journal;
            this.jdbc = jdbc;
            this.source = source;
        }

        @GetMapping("/under-lock")
        @Transactional
        void underLock() {
            jdbc.queryForList("select pg_advisory_lock(7)");
            try {
                journal.read(0.8);
            } finally {
                jdbc.queryForList("select pg_advisory_unlock(7)");
            }
        }

        @GetMapping("/as-tenant")
        void asTenant(boolean stable) throws SQLException {
            String setTenant = stable ? "select set_tenant_stable(?)" : "select set_tenant(?)";
            try (Connection connection = source.getConnection()) {
                JdbcTemplate session = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
                session.queryForList(setTenant, "acme");
                try {
                    session.queryForList("select pg_sleep(0.8)");
                } finally {
                    session.queryForList(setTenant, "");
                }
            }
        }

        @GetMapping("/tenant")
        String tenant() {
            return jdbc.queryForObject("select concat('tenant=', current_setting('app.tenant', true))", String.class);
        }
    }

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        String body = "(text) returns text language sql as $$ select set_config('app.tenant', $1, false) $$";
        ledger.database()
                .execute("create function set_tenant" + body, "create function set_tenant_stable" + body + " stable");
        app = Apps.over(ledger).pool(1).start(Reports.class);
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void anAdvisoryLockIsReleased(Setup setup) throws SQLException {
        Reply reply = app.caller(setup).admitted("GET", "/under-lock");

        // This waits for the lock, and fails if it stays held.
        ledger.database().execute("set lock_timeout = '5s'", "select pg_advisory_xact_lock(7)");
        reply.assertAnsweredOrExpired(setup);
    }

    /** A function that is declared stable counts as a read, so its request is cut with the tenant set. */
    @ParameterizedTest
    @CsvSource({"STOCK, false", "DEFAULTS, false", "STOCK, true", "DEFAULTS, true"})
    void theNextBorrowerIsNoTenant(Setup setup, boolean stable) {
        Reply reply = app.caller(setup).admitted("GET", "/as-tenant?stable=" + stable);

        assertThat(app.caller(setup).patient().get("/tenant").body()).isEqualTo("tenant=");
        reply.assertAnsweredOrExpired(setup);
    }
}
