package io.github.deadline.internal.policy.shape;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ConnectException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapesTest {

    private static final String SECRET = "s3cret";

    /** Each holds a value or a comment as some database writes it, with {@code %s} for its text. */
    private enum Spelling {
        STANDARD("'%s'", text -> text.replace("'", "''")),
        NATIONAL("N'%s'", text -> text.replace("'", "''")),
        MYSQL("'%s'", text -> text.replace("\\", "\\\\").replace("'", "\\'")),
        MYSQL_DOUBLE("\"%s\"", text -> text.replace("\\", "\\\\").replace("\"", "\\\"")),
        POSTGRESQL_ESCAPED("E'%s'", text -> text.replace("\\", "\\\\").replace("'", "\\'")),
        DOLLARS("$tag$%s$tag$", text -> text),
        ORACLE("q'!%s!'", text -> text),
        AFTER_BRACKETS("[a 'b] = '%s'", text -> text.replace("'", "''")),
        AFTER_TWO_MINUSES("1--'%s'", text -> text.replace("'", "''")),
        LINE_COMMENT("-- %s\n", text -> text.replace("\n", "")),
        HASH_COMMENT("# %s\n", text -> text.replace("\n", "")),
        BLOCK_COMMENT("/* %s */", text -> text.replace("*", "")),
        NESTED_COMMENT("/* /* */ %s */", text -> text.replace("*", ""));

        private final String format;
        private final UnaryOperator<String> escape;

        Spelling(String format, UnaryOperator<String> escape) {
            this.format = format;
            this.escape = escape;
        }

        String of(String text) {
            return format.formatted(escape.apply(text));
        }
    }

    @Provide
    Arbitrary<List<String>> values() {
        Arbitrary<String> noise =
                Arbitraries.strings().withChars("'\"`\\-/*#$[]; \n\r\u001b<a1").ofMaxLength(5);
        return Combinators.combine(Arbitraries.of(Spelling.class), noise, noise)
                .as((spelling, before, after) -> spelling.of(before + SECRET + after))
                .list()
                .ofMinSize(1)
                .ofMaxSize(4);
    }

    @Property(tries = 5_000)
    void noValueOrCommentSurvivesHoweverItIsSpelt(@ForAll("values") List<String> values, @ForAll long number) {
        String shape = SqlShape.of(
                "select a from t where n = " + number + " and b in (" + String.join(", ", values) + ")", false);

        assertThat(shape)
                .startsWith("select a from t where n = ")
                .doesNotContain(SECRET)
                .doesNotContainPattern("n = -?\\d");
    }

    @Property
    void anyTextBecomesOneShortLine(@ForAll String text, @ForAll boolean quotesNames) {
        Stream.of(
                        SqlShape.of("select " + text.repeat(40), quotesNames),
                        CallShape.of(text, text),
                        FailureShape.ofConnecting(new SQLException(text)))
                .forEach(shape ->
                        assertThat(shape).hasSizeLessThan(320).doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            select * from t1 where a = 'it''s' and b > -1.5e3; => select * from t1 where a = ? and b > -?
            /* hint */ update "Seat" set free = TRUE, k = x'0f' => update Seat set free = ?, k = ?
            delete from t where id in (1, 2, 3, 4, 0xCAFE)      => delete from t where id in (?, ...)
            {call hold(?)}                                      => {call hold(?)}
            select 1; alter user ann identified by s3cret       => select ? ...
            create user ann identified by s3cret                => create ...
            select $$s3cret$$ from t                            => select ...
            """)
    void aStatementKeepsItsNames(String sql, String shape) {
        assertThat(SqlShape.of(sql, true)).isEqualTo(shape);
    }

    @Test
    void aLongListOfColumnsLeavesRoomForTheTable() {
        assertThat(SqlShape.of(
                        "select " + "o1_0.column,".repeat(50) + "o1_0.id from orders o1_0 where o1_0.id=?", true))
                .isEqualTo("select ... from orders o1_0 where o1_0.id=?");
    }

    @Test
    void aCallKeepsOnlyTheFirstWordOfItsPath() {
        assertThat(CallShape.of("GET", "/v1/orders/1234/hooks/Xy7Token/ann%40example.com"))
                .isEqualTo("GET /v1/orders/?/?/?/?");
        assertThat(CallShape.of("GET", "/users/john_smith/conditions/diabetes")).isEqualTo("GET /users/?/?/?");
        assertThat(CallShape.of("GET", "/Xy7Token/api/orders")).isEqualTo("GET /?/?/?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "No suitable driver found for jdbc:postgresql://db/shop?password=s3cret",
                "Cannot reach postgres://ann:a s3cret@db",
                "Access denied for user 's3cret'@'db'",
                "Bad setting: PWD=s3cret",
                "Syntax error in \"init \"\"s3cret\"\"\nagain\""
            })
    void aFailureToConnectShowsNoCredential(String message) {
        assertThat(FailureShape.ofConnecting(new SQLException(message, new ConnectException("Connection refused"))))
                .startsWith("SQLException: " + message.substring(0, 10))
                .endsWith("(ConnectException: Connection refused)")
                .doesNotContain(SECRET);
    }

    @Test
    void aClientsOwnMessageIsLeftOut() {
        assertThat(FailureShape.ofCall(new IOException("Unexpected reply " + SECRET)))
                .isEqualTo("IOException");
    }
}
