package io.github.deadline.internal.policy.sql;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.sql.Catalogue.Question;
import io.github.deadline.internal.policy.sql.Catalogue.Routine;
import io.github.deadline.internal.policy.sql.Sql.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a stuck auto-commit write may be cancelled: only where the server either undoes all of it and says so, or
 * applies it as if nobody had asked. Whatever the database has not vouched for is awaited.
 *
 * <p>The caller must wait for the server's answer, and never close the connection in its place.
 */
public final class Revocation {

    private static final String POSTGRESQL_CANCELLED = "57014";

    /** Its state, 70100, is also that of a killed connection, whose write may have been applied. */
    private static final int MYSQL_INTERRUPTED = 1317;

    private Revocation() {}

    /** For a statement of {@code kind} that is about to run outside any transaction. */
    public static <X extends Exception> boolean isAllowed(
            SqlKind kind, Sql sql, Budget budget, Catalogue catalogue, Catalogue.Source<X> source) throws X {
        if (kind != SqlKind.DML || sql.kind() != SqlKind.DML || !budget.mayRevokeWrite()) {
            return false;
        }
        return switch (source.dialect()) {
            case POSTGRESQL ->
                catalogue.holds(new Question(CatalogueSql.POSTGRESQL_COMMITS_ALONE, List.of()), source)
                        && callsOnlyBuiltIns(sql, catalogue, source);
            case MYSQL ->
                !sql.ignoresErrors()
                        && sql.calls().stream().noneMatch(Revocation::makesUpValueWhenKilled)
                        && catalogue.holds(new Question(CatalogueSql.MARIADB_COMMITS_ALONE, List.of()), source)
                        && callsOnlyBuiltIns(sql, catalogue, source)
                        && changesOnlyPlainTables(sql, catalogue, source);
            case H2, OTHER -> false;
        };
    }

    /** Whether a failure is the server's word that it has cancelled the statement, and so undone it. */
    public static boolean isConfirmedBy(Dialect dialect, @Nullable String sqlState, int errorCode) {
        return dialect == Dialect.MYSQL ? errorCode == MYSQL_INTERRUPTED : POSTGRESQL_CANCELLED.equals(sqlState);
    }

    private static boolean makesUpValueWhenKilled(Name call) {
        return SqlWords.MYSQL_WAITS.contains(call.name());
    }

    private static <X extends Exception> boolean callsOnlyBuiltIns(
            Sql sql, Catalogue catalogue, Catalogue.Source<X> source) throws X {
        for (Name call : sql.calls()) {
            if (catalogue.routine(call, source) != Routine.BUILT_IN) {
                return false;
            }
        }
        return true;
    }

    private static <X extends Exception> boolean changesOnlyPlainTables(
            Sql sql, Catalogue catalogue, Catalogue.Source<X> source) throws X {
        for (Name table : sql.tables()) {
            String schema = table.qualifier() != null ? table.qualifier() : source.database();
            if (schema == null) {
                return false;
            }
            List<String> names = List.of(schema, table.name(), schema, table.name());
            if (!catalogue.holds(new Question(CatalogueSql.MARIADB_PLAIN_TABLE, names), source)) {
                return false;
            }
        }
        return !sql.tables().isEmpty();
    }
}
