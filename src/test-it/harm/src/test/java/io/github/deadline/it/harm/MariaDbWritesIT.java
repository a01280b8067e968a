package io.github.deadline.it.harm;

import io.github.deadline.fixtures.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Writes that no rollback undoes on MariaDB, and a wait for a lock that ends without an error when it is cancelled. */
class MariaDbWritesIT {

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

        @PostMapping("/procedure")
        @Transactional
        void procedure(String id) {
            jdbc.update("call add_and_commit(?)", id);
            journal.readSlowlyThenAdd(id, "second");
        }

        @PostMapping("/analyze")
        @Transactional
        void analyze(String id) {
            journal.add(id, "first");
            jdbc.execute("analyze table product");
            journal.readSlowlyThenAdd(id, "second");
        }

        @PostMapping("/set-variable")
        void setVariable(String id) {
            jdbc.update("set @r = add_first(?)", id);
            journal.readSlowlyThenAdd(id, "second");
        }

        @PostMapping("/myisam")
        @Transactional
        void myisam(String id) {
            jdbc.update("update counter set hits = hits + 1 where id = ?", id);
            journal.readSlowlyThenAdd(id, "second");
        }

        /** Like much real code, this takes a wait that ends without an error to have got the lock. */
        @PostMapping("/named-lock")
        void namedLock(String id) throws SQLException {
            try (Connection connection = source.getConnection()) {
                JdbcTemplate session = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
                session.queryForList("select get_lock(?, 60)", id);
                try {
                    session.update(
                            "insert into entry (id, step) values "
                                    + "(?, if(is_used_lock(?) = connection_id(), 'locked', 'bare'))",
                            id,
                            id);
                } finally {
                    session.queryForList("select release_lock(?)", id);
                }
            }
        }
    }

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.MARIADB);
        String insert = "insert into entry (id, step) values (request, 'first');";
        ledger.database()
                .execute(
                        "create table product (id int primary key)",
                        "create table counter (id varchar(40) primary key, hits int) engine = MyISAM",
                        "create procedure add_and_commit(request varchar(40)) begin " + insert + " commit; end",
                        "create function add_first(request varchar(40)) returns int begin " + insert
                                + " return 1; end");
        app = Apps.over(ledger).start(Imports.class);
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource
    void aProcedureThatCommits(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> app.caller(setup).post("/procedure?id=" + id), "first", "second");
    }

    @ParameterizedTest
    @EnumSource
    void analyzeTableInATransaction(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> app.caller(setup).post("/analyze?id=" + id), "first", "second");
    }

    @ParameterizedTest
    @EnumSource
    void aVariableSetFromAWritingFunction(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> app.caller(setup).post("/set-variable?id=" + id), "first", "second");
    }

    @ParameterizedTest
    @EnumSource
    void anUpdateOfATableThatCannotRollBack(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> count(setup, id), "hit", "second");
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsWrittenWithoutTheNamedLock(Setup setup) throws Exception {
        String id = Ledger.newId();
        Reply reply = Obstacle.locking(ledger.database(), "select get_lock('" + id + "', 0)")
                .delay(app.caller(setup), "/named-lock?id=" + id, Duration.ofSeconds(3));

        ledger.assertAllOrNothing(setup, id, reply, "locked");
    }

    private static Reply count(Setup setup, String id) throws SQLException {
        try (Connection connection = ledger.database().connect()) {
            JdbcTemplate direct = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            direct.update("insert into counter values (?, 0)", id);
            Reply reply = app.caller(setup).post("/myisam?id=" + id);
            direct.queryForList("select id from counter where id = ? and hits > 0", id)
                    .forEach(row -> ledger.note(id, "hit"));
            return reply;
        }
    }
}
