package io.github.deadline.internal.policy.shape;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement on one line, with {@code ?} for each value and no comments. Databases disagree on where some literals and
 * comments end, so the shape stops at the first such place: a wrong guess would show a value.
 */
public final class SqlShape {

    private static final String MORE = "...";
    private static final int LONGEST = 300;
    private static final int LONGEST_READ = 4_000;
    private static final String SIGNS = "(),.*=<>!+-/%|&:;?{}]@^~";

    /** Other statements, such as {@code create user}, can take a value that has no quotes. */
    private static final Pattern QUERY =
            Pattern.compile("(?i)[({?= ]*(select|insert|update|delete|merge|replace|with|values|call|lock)\\b[^;]*");

    private static final Pattern COMMAND = Pattern.compile("[A-Za-z]+");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w ]{1,128}");
    private static final Pattern LITERAL_PREFIX = Pattern.compile("(?i)[nexb]");
    private static final Pattern TRUTH = Pattern.compile("(?i)true|false");
    private static final Pattern UNSURE_COMMENT = Pattern.compile("['\"`$\\[]|/\\*");
    private static final Pattern LONG_COLUMNS = Pattern.compile("(?i)\\b(select) (?:(?! from ).){80,1000}+ (from) ");
    private static final Pattern MANY_VALUES = Pattern.compile("\\?(?:, ?\\?){3,}+");

    private final String sql;
    private final boolean quotesNames;
    private final StringBuilder shape = new StringBuilder();
    private int at;

    private SqlShape(String sql, boolean quotesNames) {
        this.sql = sql;
        this.quotesNames = quotesNames;
    }

    /** {@code quotesNames} says that double quotes are sure to hold a name, where MySQL's hold a value. */
    public static String of(String sql, boolean quotesNames) {
        String read = new SqlShape(sql, quotesNames).read();
        Matcher query = QUERY.matcher(read);
        Matcher shown = query.lookingAt() ? query : COMMAND.matcher(read);
        if (!shown.lookingAt()) {
            return MORE;
        }
        String text = MANY_VALUES.matcher(shown.group()).replaceAll("?, " + MORE);
        text = LONG_COLUMNS.matcher(text).replaceAll("$1 " + MORE + " $2 ");
        boolean whole = text.length() <= LONGEST && shown.end() >= read.length() - (read.endsWith(";") ? 1 : 0);
        return whole
                ? text
                : text.substring(0, Math.min(text.length(), LONGEST)).strip() + " " + MORE;
    }

    private String read() {
        while (at < sql.length()) {
            if (shape.length() > LONGEST_READ || !readToken()) {
                space();
                shape.append(MORE);
                break;
            }
        }
        return shape.toString().strip();
    }

    /** False where the rest cannot be read safely, here and below. */
    private boolean readToken() {
        char c = sql.charAt(at);
        if (isWordPart(c)) {
            return word();
        }
        if (sql.startsWith("--", at)) {
            return comment("\n");
        }
        if (sql.startsWith("/*", at)) {
            return comment("*/");
        }
        return (c == '\'' || c == '"' || c == '`') ? quoted(c) : sign(c);
    }

    private boolean sign(char c) {
        if (Character.isWhitespace(c)) {
            space();
        } else if (c == '[' ? opensPlainBrackets() : SIGNS.indexOf(c) >= 0 && !sql.startsWith("//", at)) {
            shape.append(c);
        } else if (c != '$' || !Character.isDigit(peek(1))) {
            return false;
        }
        at++;
        return true;
    }

    /** SQL Server's names in brackets may hold a quote. */
    private boolean opensPlainBrackets() {
        int close = sql.indexOf(']', at);
        return close >= 0 && PLAIN_NAME.matcher(sql).region(at + 1, close).matches();
    }

    private boolean word() {
        int start = at;
        boolean number = Character.isDigit(peek(0));
        while (isWordPart(peek(0)) || (number && peek(0) == '.')) {
            at++;
        }
        String word = sql.substring(start, at);
        if (peek(0) == '\'') {
            // Oracle's q'[...]' may hold a quote.
            return LITERAL_PREFIX.matcher(word).matches();
        }
        shape.append(number || TRUTH.matcher(word).matches() ? "?" : word);
        return true;
    }

    private boolean quoted(char quote) {
        int close = sql.indexOf(quote, at + 1);
        while (close >= 0 && close + 1 < sql.length() && sql.charAt(close + 1) == quote) {
            close = sql.indexOf(quote, close + 2);
        }
        if (close < 0) {
            return false;
        }
        String text = sql.substring(at + 1, close);
        boolean name = quote == '`' || (quote == '"' && quotesNames);
        shape.append(name && PLAIN_NAME.matcher(text).matches() ? text : "?");
        // BigQuery's tripled quotes hold single ones, and a backslash escapes a quote only in some databases.
        boolean sure =
                text.indexOf('\\') < 0 && !sql.startsWith(String.valueOf(quote).repeat(3), at);
        at = close + 1;
        return sure;
    }

    private boolean comment(String ending) {
        int close = sql.indexOf(ending, at + 2);
        int end = close < 0 ? sql.length() : close;
        // A slash just before the end would open a nested comment.
        boolean sure = !UNSURE_COMMENT
                .matcher(sql)
                .region(at + 2, Math.min(sql.length(), end + 1))
                .find();
        at = end + ending.length();
        space();
        return sure;
    }

    private void space() {
        if (!shape.isEmpty() && shape.charAt(shape.length() - 1) != ' ') {
            shape.append(' ');
        }
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : '\0';
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_';
    }
}
