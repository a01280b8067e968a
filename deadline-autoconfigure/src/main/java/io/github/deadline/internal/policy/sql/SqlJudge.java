package io.github.deadline.internal.policy.sql;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.sql.Catalogue.Routine;
import io.github.deadline.internal.policy.sql.Sql.Name;

/** Works out what a statement will do on one connection, from its text, the session and the database's catalogue. */
public final class SqlJudge {

    private final Catalogue catalogue;
    private final SessionState state;

    SqlJudge(Catalogue catalogue, SessionState state) {
        this.catalogue = catalogue;
        this.state = state;
    }

    /** With no deadline nothing hangs on the answer, and the database sees only the application's statements. */
    public static boolean mayAskCatalogue(Sql sql, Budget budget) {
        return (budget.isEnforced() || budget.isOfRunningRequest())
                && !budget.request().hasWritten()
                && !sql.dependsOnLastStatement();
    }

    /** Whether the catalogue decides what the statement is. */
    public static boolean dependsOnCatalogue(SqlKind kind, Sql sql, Dialect dialect) {
        // Elsewhere a rollback undoes a change together with whatever its routines did.
        return kind == SqlKind.DML ? dialect == Dialect.MYSQL : !sql.calls().isEmpty();
    }

    /** Also notes what the statement may leave in the session. */
    <X extends Exception> SqlKind kindOf(Sql sql, RequestState request, Catalogue.Source<X> source) throws X {
        if (sql.changesSession()) {
            state.changed(request);
        }
        SqlKind kind = withTemporaryTables(sql, source.dialect());
        if (!dependsOnCatalogue(kind, sql, source.dialect())) {
            return kind;
        }
        if (callsWritingRoutine(sql, request, source)) {
            return kind == SqlKind.READ ? SqlKind.ROUTINE : SqlKind.UNCLEAR;
        }
        if (kind == SqlKind.DML) {
            for (Name table : sql.tables()) {
                if (catalogue.lacksRollback(table, source)) {
                    return SqlKind.NO_ROLLBACK;
                }
            }
        }
        return kind;
    }

    private SqlKind withTemporaryTables(Sql sql, Dialect dialect) {
        boolean temporary = state.areTemporary(sql.tables());
        return switch (sql.kind()) {
            case SCRATCH -> {
                if (dialect != Dialect.POSTGRESQL && dialect != Dialect.MYSQL) {
                    yield SqlKind.DDL;
                }
                state.createdTemporary(sql.tables());
                yield SqlKind.SCRATCH;
            }
            case DML -> temporary ? SqlKind.SCRATCH : SqlKind.DML;
            case DDL, SESSION -> {
                state.dropped(sql.tables());
                // MySQL commits before a DROP that does not say TEMPORARY.
                yield temporary && dialect != Dialect.MYSQL ? SqlKind.SESSION : sql.kind();
            }
            default -> sql.kind();
        };
    }

    private <X extends Exception> boolean callsWritingRoutine(Sql sql, RequestState request, Catalogue.Source<X> source)
            throws X {
        for (Name call : sql.calls()) {
            Routine routine = catalogue.routine(call, source);
            if (routine != Routine.BUILT_IN) {
                state.changed(request);
            }
            if (routine == Routine.MAY_WRITE) {
                return true;
            }
        }
        return false;
    }
}
