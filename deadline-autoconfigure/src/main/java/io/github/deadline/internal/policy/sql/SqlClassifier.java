package io.github.deadline.internal.policy.sql;

import io.github.deadline.internal.policy.sql.Sql.Name;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells what a piece of SQL may do from its text. It is no parser: whatever it cannot be sure of may write. */
public final class SqlClassifier {

    private static final Set<String> NO_TABLES = Set.of();
    private static final Set<String> AFTER_NEW_ROWS_TABLE =
            Set.of("(", "values", "value", "select", "set", "as", "like");
    private static final Set<String> AFTER_CHANGED_TABLES = Set.of("set", "where", ";");

    /** A SET that lasts no longer than its transaction. */
    private static final Set<String> PASSING = Set.of("local", "transaction", "constraints");

    /** What may follow BEGIN or START when it opens a transaction, and not a block of code. */
    private static final Set<String> BEGINNING = Set.of(SqlTokens.END, ";", "transaction", "work", "isolation", "read");

    /** A SET that reaches beyond the session, or wraps another statement. */
    private static final Set<String> FAR_REACHING = Set.of("global", "persist", "password", "statement", "autocommit");

    /** With the number of entries, this bounds what the caches hold. */
    private static final int LONGEST_CACHED = 8192;

    private static final int MOST_CACHED = 1024;

    private static final Map<String, Sql> STANDARD = new ConcurrentHashMap<>();
    private static final Map<String, Sql> MYSQL = new ConcurrentHashMap<>();

    private final SqlTokens tokens;
    private final boolean mysql;

    private SqlClassifier(String sql, boolean mysql) {
        this.tokens = new SqlTokens(sql, mysql);
        this.mysql = mysql;
    }

    /** {@code mysql} selects MySQL's and MariaDB's rules for comments and escapes. */
    public static Sql classify(String sql, boolean mysql) {
        return new SqlClassifier(sql, mysql).statement();
    }

    /** As {@link #classify}, for text that tends to come again and to hold no data. */
    public static Sql classifyPrepared(String sql, boolean mysql) {
        if (sql.length() > LONGEST_CACHED) {
            return classify(sql, mysql);
        }
        Map<String, Sql> cache = mysql ? MYSQL : STANDARD;
        Sql known = cache.get(sql);
        if (known == null) {
            // Starting afresh is rare, where keeping an order of use would cost every statement.
            if (cache.size() >= MOST_CACHED) {
                cache.clear();
            }
            known = classify(sql, mysql);
            cache.put(sql, known);
        }
        return known;
    }

    private Sql statement() {
        String first = tokens.next();
        // A query may open with brackets, and JDBC's escape for a call with a brace and a parameter.
        while (first.equals("(") || first.equals(SqlTokens.SIGN)) {
            first = tokens.next();
        }
        return switch (first) {
            case "select", "with", "values", "table", "show", "explain", "describe", "desc", "call" -> query(first);
            case "insert", "replace" -> change(first, AFTER_NEW_ROWS_TABLE);
            case "update", "delete", "merge" -> change(first, AFTER_CHANGED_TABLES);
            case "create" -> create();
            case "drop" -> drop();
            case "alter", "truncate", "rename", "grant", "revoke", "lock" -> schemaChange(List.of());
            case "savepoint", "release", "unlock" -> plain(first, SqlKind.SESSION, false);
            case "reset", "discard", "use" -> plain(first, SqlKind.SESSION, true);
            case "set" -> set();
            case "begin", "start" -> begin();
            case "commit", "end" -> plain(first, SqlKind.COMMIT, false);
            case "rollback" -> rollback();
            default -> Sql.UNCLEAR;
        };
    }

    private Sql query(String first) {
        SqlScan scan = new SqlScan(tokens, first, NO_TABLES);
        if (scan.writes) {
            // On MySQL the tables would have to be known, since some cannot roll back.
            return first.equals("with") && !mysql ? of(SqlKind.DML, scan) : Sql.UNCLEAR;
        }
        if (scan.selectsInto) {
            return Sql.UNCLEAR;
        }
        boolean tidies = !scan.hasFrom
                && scan.calls.stream().anyMatch(call -> SqlWords.TIDYING_CALLS.contains(call.name()))
                && scan.calls.stream().noneMatch(call -> SqlWords.LOCKING_CALLS.contains(call.name()));
        return of(tidies ? SqlKind.SESSION : SqlKind.READ, scan);
    }

    private Sql change(String verb, Set<String> endOfTables) {
        return of(SqlKind.DML, new SqlScan(tokens, verb, endOfTables));
    }

    private Sql create() {
        String second = tokens.next();
        if (!isTemporary(second)) {
            return schemaChange(List.of());
        }
        SqlScan scan = new SqlScan(tokens, second, AFTER_NEW_ROWS_TABLE);
        scan.changesSession = true;
        return scan.writes ? Sql.UNCLEAR : of(SqlKind.SCRATCH, scan);
    }

    private Sql drop() {
        String second = tokens.next();
        SqlScan scan = new SqlScan(tokens, second, AFTER_CHANGED_TABLES);
        if (scan.unclear || scan.writes) {
            return schemaChange(List.of());
        }
        return isTemporary(second)
                ? of(SqlKind.SESSION, scan)
                : schemaChange(second.equals("table") ? scan.tables : List.of());
    }

    private static boolean isTemporary(String word) {
        return word.equals("temporary") || word.equals("temp");
    }

    private static Sql schemaChange(List<Name> dropped) {
        return new Sql(SqlKind.DDL, List.of(), List.copyOf(dropped), true, false);
    }

    private Sql set() {
        String second = tokens.next();
        // MySQL's SET LOCAL is its SET SESSION.
        boolean passing = PASSING.contains(second) && !(mysql && second.equals("local"));
        return FAR_REACHING.contains(second) ? Sql.UNCLEAR : plain(second, SqlKind.SESSION, !passing);
    }

    private Sql begin() {
        String second = tokens.next();
        return BEGINNING.contains(second) ? plain(second, SqlKind.BEGIN, false) : Sql.UNCLEAR;
    }

    private Sql rollback() {
        String token = tokens.next();
        if (token.equals("work") || token.equals("transaction")) {
            token = tokens.next();
        }
        return plain(token, token.equals("to") ? SqlKind.SESSION : SqlKind.ROLLBACK, false);
    }

    /** {@code kind}, unless what follows the token {@code from} writes. */
    private Sql plain(String from, SqlKind kind, boolean changesSession) {
        SqlScan scan = new SqlScan(tokens, from, NO_TABLES);
        scan.changesSession |= changesSession;
        return scan.writes || scan.selectsInto ? Sql.UNCLEAR : of(kind, scan);
    }

    private static Sql of(SqlKind kind, SqlScan scan) {
        return scan.unclear
                ? Sql.UNCLEAR
                : new Sql(
                        kind,
                        List.copyOf(scan.calls),
                        List.copyOf(scan.tables),
                        scan.changesSession,
                        scan.ignoresErrors);
    }
}
