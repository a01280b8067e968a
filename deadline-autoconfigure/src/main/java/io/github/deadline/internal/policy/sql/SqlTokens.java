package io.github.deadline.internal.policy.sql;

import java.util.Locale;

/** Splits SQL into lower-case words and the few signs that matter. Comments are skipped, and quoted text is opaque. */
final class SqlTokens {

    static final String END = "";

    /** A literal. */
    static final String QUOTED = "'";

    static final String QUOTED_NAME = "`";
    static final String ASSIGNMENT = ":=";

    /** Text whose end we cannot be sure of, so that anything may hide in it. */
    static final String UNREADABLE = "!";

    /** Any sign but those that {@link #next()} returns as themselves. */
    static final String SIGN = "+";

    private final String sql;
    private final boolean mysql;
    private int at;
    private int start;
    private int end;

    SqlTokens(String sql, boolean mysql) {
        this.sql = sql;
        this.mysql = mysql;
    }

    String next() {
        String token = read();
        end = at;
        return token;
    }

    /** The word or the quoted name that {@link #next()} has just returned, as it was written. */
    String text() {
        boolean quoted = end - start >= 2 && !Character.isLetter(sql.charAt(start)) && sql.charAt(start) != '_';
        return quoted ? sql.substring(start + 1, end - 1) : sql.substring(start, end);
    }

    private String read() {
        while (at < sql.length()) {
            start = at;
            char c = sql.charAt(at++);
            if (Character.isLetter(c) || c == '_') {
                return word();
            } else if (startsLineComment(c)) {
                skipLine();
            } else if (c == '/' && peek(0) == '*') {
                if (!skipBlockComment()) {
                    return UNREADABLE;
                }
            } else if (!Character.isWhitespace(c)) {
                return sign(c);
            }
        }
        return END;
    }

    private String word() {

        while (Character.isLetterOrDigit(peek(0)) || peek(0) == '_' || peek(0) == '$') {
            at++;
        }
        String word = sql.substring(start, at).toLowerCase(Locale.ROOT);
        // PostgreSQL's E'...' takes backslash escapes.
        return peek(0) == '\'' && word.equals("e") ? quoted(sql.charAt(at++), true) : word;
    }

    private String sign(char c) {
        return switch (c) {
            case '\'' -> quoted(c, mysql);
            case '"' -> name(quoted(c, mysql));
            case '`' -> name(quoted(c, false));
            case '@' -> "@";
            case ':' -> peek(0) == '=' ? ASSIGNMENT : SIGN;
            case '$' -> Character.isDigit(peek(0)) ? SIGN : UNREADABLE;
            case '(' -> "(";
            case '.' -> ".";
            case ';' -> ";";
            default -> SIGN;
        };
    }

    private static String name(String quoted) {
        return quoted.equals(QUOTED) ? QUOTED_NAME : quoted;
    }

    /** A doubled quote reads as two tokens in a row, which does no harm. */
    private String quoted(char quote, boolean escapes) {
        while (at < sql.length()) {
            char c = sql.charAt(at++);
            if (c == quote) {
                return QUOTED;
            }
            if (c == '\\' && escapes) {
                at++;
            }
        }
        return UNREADABLE;
    }

    private boolean startsLineComment(char c) {
        return c == '-' ? peek(0) == '-' && (!mysql || peek(1) <= ' ') : c == '#' && mysql;
    }

    private void skipLine() {
        while (at < sql.length() && peek(0) != '\n' && (mysql || peek(0) != '\r')) {
            at++;
        }
    }

    /** False for a comment that MySQL executes, one that PostgreSQL nests, and one with no end. */
    private boolean skipBlockComment() {
        int close = sql.indexOf("*/", at + 1);
        int nested = sql.indexOf("/*", at + 1);
        boolean executed = peek(1) == '!' || (peek(1) == 'M' && peek(2) == '!');
        at = close < 0 ? sql.length() : close + 2;
        return close >= 0 && !executed && (nested < 0 || nested > close);
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : '\0';
    }
}
