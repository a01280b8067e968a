package io.github.deadline.internal.policy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlClassifierTests {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            READ     | select 1
            READ     | SELECT count(*), MAX(n) FROM t WHERE id IN (?, ?) AND EXISTS (select 1);
            READ     | /* update */ (select a from t) union (select b from u) -- delete
            READ     | select 'insert', "delete", t.update, last_update, 'it''s' from t
            READ     | select E'\\' insert'
            READ     | with recursive x(n) as (values (1)) select cast(n as varbinary(9)) from x
            READ     | select * from t for no key update skip locked
            READ     | select nextval('ids') where a = $1
            READ     | explain select 1
            READ     | select count_big(*) from t with (nolock)
            READ     | select insert('a', 1, 1, 'b'), truncate(n, 2) into @a from t
            READ     | show create table t
            READ     | {call reserve(?)}
            SCRATCH  | create temp table t (n int) on commit drop
            SESSION  | drop temporary table t
            UNCLEAR  | SET NOCOUNT ON INSERT INTO t VALUES (1)
            UNCLEAR  | select 1 exec reserve
            UNCLEAR  | begin transaction update t set n = 1
            UNCLEAR  | update t set n = 1 commit
            DML      | Insert into t values (';') returning id
            DML      | update t set n = 1;
            DML      | with gone as (delete from t returning *) select * from gone
            UNCLEAR  | select * from final table (insert into t values (1))
            UNCLEAR  | select * into copy from t
            UNCLEAR  | explain analyze update t set n = 1
            UNCLEAR  | select 1; drop table t
            UNCLEAR  | select '\\'; delete from t --'
            UNCLEAR  | select /* /* */ ' */ 1; delete from t --'
            UNCLEAR  | select $$'$$; delete from t --'
            UNCLEAR  | update t set n = 1; update u set n = 2
            UNCLEAR  | begin reserve(1); end;
            UNCLEAR  | set global max_connections = 1
            UNCLEAR  | set search_path = a; delete from t
            UNCLEAR  | ~~
            DDL      | truncate t
            SESSION  | set transaction read only
            SESSION  | rollback work to savepoint a
            SESSION  | SELECT RELEASE_LOCK(?)
            BEGIN    | start transaction
            BEGIN    | begin;
            COMMIT   | commit
            ROLLBACK | rollback;
            """)
    void tellsTheKindFromTheText(SqlKind kind, String sql) {
        assertThat(SqlClassifier.classify(sql, false).kind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            READ     | select 'a\\' insert', `update` from t # delete
            UNCLEAR  | select 1 /*!50000 into outfile 'x' */
            UNCLEAR  | set statement max_statement_time = 1 for delete from t
            """)
    void followsMysqlsCommentsAndEscapes(SqlKind kind, String sql) {
        assertThat(SqlClassifier.classify(sql, true).kind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            reserve            | select reserve(?) where a in (1)
            count              | select * from shop.count (1)
            reserve            | select "Reserve"(1)
            reserve            | select 1--reserve(1)
            set_config reserve | select set_config('a', 'b', false), reserve(1)
            reserve            | {? = call shop.reserve}
            now                | insert into t (a) values (now())
            """)
    void findsTheRoutinesToAskTheCatalogueAbout(String names, String sql) {
        assertThat(SqlClassifier.classify(sql, true).calls())
                .extracting(Sql.Name::name)
                .containsExactly(names.split(" "));
    }

    @Property(seed = "1")
    void noTextMakesAWriteAQuery(
            @ForAll @Chars({'\'', '"', '\\', '/', '*', '-', '#', '$', '(', ';', '.', 'e', ' ', '\n'}) String text,
            @ForAll boolean mysql) {
        assertThat(SqlClassifier.classify("with x as (delete from t) select " + text, mysql)
                        .kind())
                .isIn(SqlKind.DML, SqlKind.UNCLEAR);
        assertThat(SqlClassifier.classify("delete " + text, mysql).kind()).isIn(SqlKind.DML, SqlKind.UNCLEAR);
        assertThat(SqlClassifier.classify("select " + text, mysql).kind())
                .isIn(SqlKind.READ, SqlKind.SESSION, SqlKind.UNCLEAR);
    }
}
