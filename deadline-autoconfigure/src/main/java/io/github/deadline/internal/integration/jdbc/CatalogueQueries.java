package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.policy.sql.Catalogue.Routine;
import io.github.deadline.internal.policy.sql.CatalogueSql;
import io.github.deadline.internal.policy.sql.Dialect;
import io.github.deadline.internal.policy.sql.Sql;
import io.github.deadline.internal.policy.sql.SqlJudge;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Asks a database what it declares of its routines and tables, before one statement and on its connection. */
final class CatalogueQueries implements Catalogue.Source<SQLException> {

    private static final Log LOG = LogFactory.getLog(CatalogueQueries.class);

    private final StatementExecutor executor;
    private final Connection connection;
    private final Sql sql;
    private final Budget budget;

    CatalogueQueries(StatementExecutor executor, Connection connection, Sql sql, Budget budget) {
        this.executor = executor;
        this.connection = connection;
        this.sql = sql;
        this.budget = budget;
    }

    @Override
    public Dialect dialect() {
        return executor.link().driver().dialect();
    }

    @Override
    public @Nullable String database() throws SQLException {
        // MariaDB's driver can be told to call its databases schemas.
        String catalog = connection.getCatalog();
        return catalog == null || catalog.equals("def") ? connection.getSchema() : catalog;
    }

    @Override
    public @Nullable Routine routine(String name) throws SQLException {
        return ask(Catalogue.assumed(name), () -> switch (dialect()) {
            case POSTGRESQL -> withinSavepoint(connection, name);
            case MYSQL, H2 -> routine(connection, CatalogueSql.routines(dialect()), name);
            case OTHER -> isListed(connection.getMetaData(), name) ? Routine.MAY_WRITE : Routine.BUILT_IN;
        });
    }

    @Override
    public @Nullable Set<String> tablesWithoutRollback(String schema) throws SQLException {
        return ask(Set.of(), () -> {
            Set<String> tables = names(connection, CatalogueSql.TABLES_WITHOUT_ROLLBACK, schema);
            if (!tables.isEmpty()) {
                for (String query : CatalogueSql.WAYS_TO_OTHER_TABLES) {
                    tables.addAll(names(connection, query, schema));
                }
            }
            return Set.copyOf(tables);
        });
    }

    @Override
    public @Nullable Boolean answer(Catalogue.Question question) throws SQLException {
        return ask(false, () -> {
            try (PreparedStatement query = connection.prepareStatement(question.sql())) {
                for (int i = 0; i < question.parameters().size(); i++) {
                    query.setString(i + 1, question.parameters().get(i));
                }
                try (ResultSet row = query.executeQuery()) {
                    return row.next() && row.getBoolean(1);
                }
            }
        });
    }

    @SuppressWarnings("unchecked") // Each question's answer has the type of its stand-in.
    private <T> @Nullable T ask(T ifDenied, SqlCall question) throws SQLException {
        try {
            return SqlJudge.mayAskCatalogue(sql, budget) ? (T) executor.watch(question) : null;
        } catch (SQLException failure) {
            if (Expiries.findLocal(failure) != null) {
                throw failure;
            }
            LOG.debug("Could not read the database's catalogue", failure);
            // Any other failure may be this one connection's, such as an aborted transaction.
            return SqlStates.isDenial(failure) ? ifDenied : null;
        } catch (RuntimeException | AbstractMethodError unsupported) {
            LOG.debug("The driver cannot read the database's catalogue", unsupported);
            return ifDenied;
        }
    }

    /** On PostgreSQL a query that is denied would otherwise abort the application's transaction. */
    private static Routine withinSavepoint(Connection connection, String name) throws SQLException {
        Savepoint before = connection.getAutoCommit() ? null : connection.setSavepoint();
        try {
            return routine(connection, CatalogueSql.routines(Dialect.POSTGRESQL), name);
        } catch (SQLException denied) {
            if (before != null) {
                connection.rollback(before);
            }
            throw denied;
        } finally {
            if (before != null) {
                connection.releaseSavepoint(before);
            }
        }
    }

    private static Routine routine(Connection connection, String sql, String name) throws SQLException {
        Routine found = Routine.BUILT_IN;
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setString(1, name);
            try (ResultSet rows = query.executeQuery()) {
                while (found != Routine.MAY_WRITE && rows.next()) {
                    found = rows.getBoolean(1) ? Routine.MAY_WRITE : Routine.READ_ONLY;
                }
            }
        }
        return found;
    }

    private static boolean isListed(DatabaseMetaData metadata, String name) throws SQLException {
        String stored = metadata.storesUpperCaseIdentifiers() ? name.toUpperCase(Locale.ROOT) : name;
        try (ResultSet functions = metadata.getFunctions(null, null, stored)) {
            return functions.next();
        }
    }

    private static Set<String> names(Connection connection, String sql, String schema) throws SQLException {
        Set<String> names = new HashSet<>();
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setString(1, schema);
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    names.add(rows.getString(1).toLowerCase(Locale.ROOT));
                }
            }
        }
        return names;
    }
}
