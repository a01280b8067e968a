package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.integration.jdbc.Rig.BUDGET;
import static io.github.deadline.internal.integration.jdbc.Rig.assertExpires;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the database's catalogue adds to the text of a statement. */
class JdbcCatalogueTests {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            false | select log(10), jsonb_typeof('1'), quiet() from items
            true  | select log('x'::text)
            true  | select public."Touch"()
            true  | select setval('ids', 7)
            false | select nextval('ids'), pg_advisory_xact_lock(1)
            """)
    void postgresqlSaysWhichFunctionsMayWrite(boolean writes, String sql) {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            rig.database.execute(
                    "create sequence ids",
                    "create function quiet() returns int stable language sql as 'select 1'",
                    "create function \"Touch\"() returns void language sql as 'update items set n = 1'");
            if (sql.contains("::text")) {
                rig.database.execute(
                        "create function log(t text) returns void language sql as 'update items set n = 1'");
            }

            assertThat(countsAsWrite(rig, sql)).isEqualTo(writes);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void mariadbSaysWhichRoutinesAndTablesEscapeARollback(Engine engine) {
        try (Rig rig = Rig.on(engine)) {
            rig.database.execute(
                    "create function quiet() returns int reads sql data return 1",
                    "create function touch() returns int begin update items set n = 1; return 1; end",
                    "create procedure report() reads sql data select 1",
                    "create procedure settle() begin update items set n = 2; commit; end",
                    "create table hits (n int) engine = MyISAM",
                    "create table user (n int)",
                    "create table watched (n int)",
                    "create trigger counting after insert on watched for each row insert into hits values (1)");

            assertThat(List.of(
                            "select quiet(), json_length('[]')",
                            "call report()",
                            "update items set n = 3",
                            "insert into user values (1)"))
                    .noneMatch(sql -> countsAsWrite(rig, sql));
            assertThat(List.of(
                            "set @r = touch()",
                            "call settle()",
                            "analyze table items",
                            "update items i join `hits` h on h.n = i.id set h.n = 2",
                            "insert into watched values (1)"))
                    .allMatch(sql -> countsAsWrite(rig, sql));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void noQuestionComesBetweenAStatementAndTheCountOfItsRows(Engine engine) {
        try (Rig rig = Rig.on(engine);
                var request = rig.get(60_000)) {
            Integer found = rig.tx.execute(status -> {
                rig.jdbc.queryForList("select sql_calc_found_rows seq from seq_1_to_9 limit 1");
                return rig.jdbc.queryForObject("select ifnull(found_rows(), 0)", Integer.class);
            });

            assertThat(found).isEqualTo(9);
        }
    }

    @Test
    void aCatalogueThatIsDeniedLeavesTheTransactionWhole() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.get(60_000)) {
            rig.database.execute(
                    "create role shop", "grant select on items to shop", "revoke select on pg_proc from public");

            Integer count = rig.tx.execute(status -> {
                rig.jdbc.execute("set local role shop");
                return rig.jdbc.queryForObject("select count(*) from items", Integer.class);
            });

            assertThat(count).isOne();
            assertThat(rig.writes().arePossible()).isFalse();
        }
    }

    @Test
    void aRoutineThatMayWriteIsEndedOnlyByTheApplicationsOwnScope() {
        try (Rig rig = Rig.on(Engine.POSTGRESQL)) {
            rig.database.execute("create function touch(s float) returns void language sql"
                    + " as 'insert into items select max(id) + 1, 0 from items; select pg_sleep(s)'");

            try (var request = rig.get(BUDGET)) {
                rig.jdbc.queryForList("select touch(1)");
            }
            try (var request = rig.get(60_000);
                    var scope = Deadlines.within(Duration.ofMillis(BUDGET))) {
                assertExpires(Phase.SQL, () -> rig.jdbc.queryForList("select touch(30)"));
            }

            assertThat(rig.inserted()).containsExactly(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void aTemporaryTableIsNoWriteAndGoesWithItsConnectionAfterACut(Engine engine) {
        try (Rig rig = Rig.on(engine)) {
            long session = rig.sessionId();
            try (var request = rig.get(2 * BUDGET)) {
                assertExpires(
                        Phase.SQL,
                        () -> rig.tx.executeWithoutResult(status -> {
                            rig.jdbc.execute("create temporary table if not exists picked (id int)");
                            rig.jdbc.update("insert into picked(id) select id from items");
                            rig.jdbc.queryForList(rig.sleep(30));
                        }));
            }

            assertThat(rig.writes().arePossible()).isFalse();
            assertThat(rig.sessionId()).isNotEqualTo(session);
        }
    }

    /** Whether the request must finish after a transaction that ran {@code sql} and was rolled back. */
    private static boolean countsAsWrite(Rig rig, String sql) {
        try (var request = rig.get(60_000)) {
            rig.tx.executeWithoutResult(status -> {
                rig.jdbc.execute(sql);
                status.setRollbackOnly();
            });
            return rig.writes().hasLastingEffect();
        }
    }
}
