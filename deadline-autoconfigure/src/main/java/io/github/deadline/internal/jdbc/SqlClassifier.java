package io.github.deadline.internal.jdbc;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the {@link SqlKind} from the text. It is no parser: whatever it cannot be sure of may write. */
final class SqlClassifier {

    /** After these, a name and a bracket are a table with its columns, or a type with its size. */
    private static final Set<String> NAMING = Set.of("as", "with", "recursive");

    /** What may follow BEGIN or START when it opens a transaction, and not a block of code. */
    private static final Set<String> BEGINNING = Set.of(SqlTokens.END, ";", "transaction", "work", "isolation", "read");

    /** A SET that reaches beyond the session, or wraps another statement. */
    private static final Set<String> FAR_REACHING = Set.of("global", "persist", "password", "statement", "autocommit");

    /** With the number of entries, this bounds what the caches hold. */
    private static final int LONGEST_CACHED = 8192;

    private static final int MOST_CACHED = 1024;

    private static final Map<String, SqlKind> STANDARD = new ConcurrentHashMap<>();
    private static final Map<String, SqlKind> MYSQL = new ConcurrentHashMap<>();

    private final SqlTokens tokens;

    private SqlClassifier(SqlTokens tokens) {
        this.tokens = tokens;
    }

    /** {@code mysql} selects MySQL's and MariaDB's rules for comments and escapes. */
    static SqlKind classify(String sql, boolean mysql) {
        return new SqlClassifier(new SqlTokens(sql, mysql)).statement();
    }

    /** As {@link #classify}, for text that tends to come again and to hold no data. */
    static SqlKind classifyPrepared(String sql, boolean mysql) {
        if (sql.length() > LONGEST_CACHED) {
            return classify(sql, mysql);
        }
        Map<String, SqlKind> cache = mysql ? MYSQL : STANDARD;
        SqlKind kind = cache.get(sql);
        if (kind == null) {
            // Starting afresh is rare, where keeping an order of use would cost every statement.
            if (cache.size() >= MOST_CACHED) {
                cache.clear();
            }
            kind = classify(sql, mysql);
            cache.put(sql, kind);
        }
        return kind;
    }

    private SqlKind statement() {
        String first = tokens.next();
        while (first.equals("(")) {
            first = tokens.next();
        }
        return switch (first) {
            case "select", "with", "values", "table", "show", "explain", "describe", "desc" -> query(first);
            case "insert", "update", "delete", "merge", "replace" -> alone(SqlKind.DML);
            case "create", "alter", "drop", "truncate", "rename", "grant", "revoke", "lock" -> SqlKind.DDL;
            case "savepoint", "release", "reset", "discard", "use", "unlock" -> alone(SqlKind.SESSION);
            case "set" -> FAR_REACHING.contains(tokens.next()) ? SqlKind.UNCLEAR : alone(SqlKind.SESSION);
            case "begin", "start" -> begin();
            case "commit", "end" -> alone(SqlKind.COMMIT);
            case "rollback" -> rollback();
            default -> SqlKind.UNCLEAR;
        };
    }

    private SqlKind query(String first) {
        SqlKind kind = SqlKind.READ;
        String earlier = SqlTokens.END;
        String last = first;
        for (String token = tokens.next(); !token.equals(SqlTokens.END); token = tokens.next()) {
            if (isBeyondStatement(last, token) || writes(last, token)) {
                return SqlKind.UNCLEAR;
            }
            if (token.equals("(") && kind != SqlKind.FUNCTION && isCall(earlier, last)) {
                kind = SqlWords.SESSION_CALLS.contains(last) && earlier.equals("select")
                        ? SqlKind.SESSION
                        : SqlKind.FUNCTION;
            }
            earlier = last;
            last = token;
        }
        return kind;
    }

    private static boolean writes(String last, String token) {
        // FOR UPDATE and FOR NO KEY UPDATE only lock, and a word after a dot is a column.
        return SqlWords.WRITING.contains(token)
                && !(token.equals("update") && (last.equals("for") || last.equals("key")))
                && !last.equals(".");
    }

    private static boolean isCall(String earlier, String name) {
        boolean named = name.equals(SqlTokens.QUOTED) || name.charAt(0) == '_' || Character.isLetter(name.charAt(0));
        return named && !NAMING.contains(earlier) && (earlier.equals(".") || !SqlWords.HARMLESS_CALLS.contains(name));
    }

    private SqlKind begin() {
        String second = tokens.next();
        return BEGINNING.contains(second) ? alone(second, SqlKind.BEGIN) : SqlKind.UNCLEAR;
    }

    private SqlKind rollback() {
        String token = tokens.next();
        if (token.equals("work") || token.equals("transaction")) {
            token = tokens.next();
        }
        return alone(token, token.equals("to") ? SqlKind.SESSION : SqlKind.ROLLBACK);
    }

    private SqlKind alone(SqlKind kind) {
        return alone(SqlTokens.END, kind);
    }

    /** {@code kind}, unless another statement follows the one that {@code from} was last read of. */
    private SqlKind alone(String from, SqlKind kind) {
        String last = from;
        for (String token = tokens.next(); !token.equals(SqlTokens.END); token = tokens.next()) {
            if (isBeyondStatement(last, token)) {
                return SqlKind.UNCLEAR;
            }
            last = token;
        }
        return kind;
    }

    private static boolean isBeyondStatement(String last, String token) {
        return token.equals(SqlTokens.UNREADABLE) || last.equals(";");
    }
}
