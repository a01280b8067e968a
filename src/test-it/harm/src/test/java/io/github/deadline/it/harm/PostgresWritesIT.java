package io.github.deadline.it.harm;

import io.github.deadline.fixtures.Engine;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A first write that does not look like one is followed by the request's second. */
class PostgresWritesIT {

    @RestController
    @RequestMapping("/{route}")
    static class Imports {

        private final Journal journal;
        private final JdbcTemplate jdbc;
        private final DataSource source;

        Imports(Journal journal, JdbcTemplate jdbc, DataSource source) {
            this.journal = journal;
            this.jdbc = jdbc;
            this.source = source;
        }

        @PostMapping("/copy")
        void copy(String id) throws SQLException, IOException {
            try (Connection connection = source.getConnection()) {
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("copy entry (id, step) from stdin", new StringReader(id + "\tfirst\n"));
            }
            journal.readSlowlyThenAdd(id, "second");
        }

        @PostMapping("/statement-of-result")
        void statementOfResult(String id) throws SQLException {
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery("select 1")) {
                rows.getStatement()
                        .executeUpdate("insert into entry (id, step) values ('" + UUID.fromString(id) + "', 'first')");
            }
            journal.readSlowlyThenAdd(id, "second");
        }

        @GetMapping("/updatable-result")
        void updatableResult(String id) throws SQLException {
            try (Connection connection = source.getConnection();
                    Statement statement =
                            connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE);
                    ResultSet rows = statement.executeQuery("select n, id, step from entry where n < 0")) {
                rows.moveToInsertRow();
                rows.updateString("id", id);
                rows.updateString("step", "first");
                rows.insertRow();
            }
            journal.readSlowlyThenAdd(id, "second");
        }

        @GetMapping("/function")
        void function(String id) {
            jdbc.queryForList("select record_visit(?, 'first')", id);
            journal.readSlowlyThenAdd(id, "second");
        }

        @PostMapping("/function-named-log")
        void functionNamedLog(String id) {
            jdbc.queryForList("select log(?, 'first')", id);
            journal.readSlowlyThenAdd(id, "second");
        }
    }

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        String writes =
                "(text, text) returns int language sql as 'insert into entry (id, step) values ($1, $2) returning n'";
        ledger.database().execute("create function record_visit" + writes, "create function log" + writes);
        app = Apps.over(ledger).start(Imports.class);
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource
    void copy(Setup setup) throws Exception {
        assertBothRows(setup, "POST", "/copy");
    }

    @ParameterizedTest
    @EnumSource
    void theStatementOfAResultSet(Setup setup) throws Exception {
        assertBothRows(setup, "POST", "/statement-of-result");
    }

    @ParameterizedTest
    @EnumSource
    void anUpdatableResultSetInAGet(Setup setup) throws Exception {
        assertBothRows(setup, "GET", "/updatable-result");
    }

    @ParameterizedTest
    @EnumSource
    void aWritingFunctionInAGet(Setup setup) throws Exception {
        assertBothRows(setup, "GET", "/function");
    }

    @ParameterizedTest
    @EnumSource
    void aWritingFunctionWithTheNameOfABuiltInOne(Setup setup) throws Exception {
        assertBothRows(setup, "POST", "/function-named-log");
    }

    private static void assertBothRows(Setup setup, String method, String path) throws Exception {
        ledger.assertFinishes(
                setup, id -> app.caller(setup).start(method, path + "?id=" + id).join(), "first", "second");
    }
}
