package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.integration.jdbc.Catalogue.Routine;
import io.github.deadline.internal.integration.jdbc.Sql.Name;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Works out what a statement will do on one connection, from its text, the session and the database's catalogue. */
final class SqlJudge {

    private final Catalogue catalogue;
    private final SessionState state;
    private final StatementExecutor session;
    private final Connection connection;

    SqlJudge(Catalogue catalogue, SessionState state, StatementExecutor session, Connection connection) {
        this.catalogue = catalogue;
        this.state = state;
        this.session = session;
        this.connection = connection;
    }

    /** Also notes what the statement may leave in the session. */
    SqlKind kindOf(Sql sql, Budget budget) throws SQLException {
        if (sql.changesSession()) {
            state.changed(budget.request());
        }
        SqlKind kind = withTemporaryTables(sql);
        boolean mysql = session.link().driver().speaksMysql();
        // Elsewhere a rollback undoes a change together with whatever its routines did.
        if ((kind == SqlKind.DML && !mysql) || (sql.calls().isEmpty() && kind != SqlKind.DML)) {
            return kind;
        }
        Asking source = new Asking(sql, budget);
        if (callsWritingRoutine(sql, source)) {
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

    private SqlKind withTemporaryTables(Sql sql) {
        Driver driver = session.link().driver();
        boolean temporary = state.areTemporary(sql.tables());
        return switch (sql.kind()) {
            case SCRATCH -> {
                if (driver != Driver.POSTGRESQL && !driver.speaksMysql()) {
                    yield SqlKind.DDL;
                }
                state.createdTemporary(sql.tables());
                yield SqlKind.SCRATCH;
            }
            case DML -> temporary ? SqlKind.SCRATCH : SqlKind.DML;
            case DDL, SESSION -> {
                state.dropped(sql.tables());
                // MySQL commits before a DROP that does not say TEMPORARY.
                yield temporary && !driver.speaksMysql() ? SqlKind.SESSION : sql.kind();
            }
            default -> sql.kind();
        };
    }

    private boolean callsWritingRoutine(Sql sql, Asking source) throws SQLException {
        for (Name call : sql.calls()) {
            Routine routine = catalogue.routine(call, source);
            if (routine != Routine.BUILT_IN) {
                state.changed(source.budget.request());
            }
            if (routine == Routine.MAY_WRITE) {
                return true;
            }
        }
        return false;
    }

    private final class Asking implements Catalogue.Source {

        private final Sql sql;
        private final Budget budget;

        Asking(Sql sql, Budget budget) {
            this.sql = sql;
            this.budget = budget;
        }

        @Override
        public Driver driver() {
            return session.link().driver();
        }

        @Override
        public @Nullable String database() throws SQLException {
            // MariaDB's driver can be told to call its databases schemas.
            String catalog = connection.getCatalog();
            return catalog == null || catalog.equals("def") ? connection.getSchema() : catalog;
        }

        /** With no deadline nothing hangs on the answer, and the database sees only the application's statements. */
        @Override
        @SuppressWarnings("unchecked") // The call returns the question's answer.
        public <T> @Nullable T ask(Catalogue.Question<T> question) throws SQLException {
            boolean matters = (budget.isEnforced() || budget.isOfRunningRequest())
                    && !budget.request().hasWritten();
            return matters && !sql.dependsOnLastStatement()
                    ? (T) session.watch(() -> question.putTo(connection))
                    : null;
        }
    }
}
