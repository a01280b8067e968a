package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.integration.jdbc.Catalogue.Routine;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Asks a database what it declares of its routines and tables. */
final class CatalogueQueries {

    /** Each gives a row for every routine of that name that is not built in, which says whether it may write. */
    private static final String POSTGRESQL_ROUTINES = """
            select p.provolatile = 'v' from pg_catalog.pg_proc p
            join pg_catalog.pg_namespace n on n.oid = p.pronamespace
            where n.nspname not in ('pg_catalog', 'information_schema') and pg_catalog.lower(p.proname) = ?""";

    private static final String MYSQL_ROUTINES = """
            select sql_data_access not in ('READS SQL DATA', 'NO SQL') from information_schema.routines
            where lower(routine_name) = ?""";

    private static final String H2_ROUTINES =
            "select is_deterministic <> 'YES' from information_schema.routines where lower(routine_name) = ?";

    private static final String MYSQL_TABLES = """
            select t.table_name from information_schema.tables t
            join information_schema.engines e on e.engine = t.engine
            where t.table_schema = ? and e.transactions <> 'YES'""";

    private static final String MYSQL_TRIGGERS =
            "select event_object_table from information_schema.triggers where event_object_schema = ?";

    private static final String MYSQL_VIEWS = "select table_name from information_schema.views where table_schema = ?";

    private CatalogueQueries() {}

    static Routine routine(Connection connection, Driver driver, String name) throws SQLException {
        return switch (driver) {
            case POSTGRESQL -> withinSavepoint(connection, name);
            case MARIADB, CONNECTOR_J -> routine(connection, MYSQL_ROUTINES, name);
            case H2 -> routine(connection, H2_ROUTINES, name);
            case OTHER -> isListed(connection.getMetaData(), name) ? Routine.MAY_WRITE : Routine.BUILT_IN;
        };
    }

    /** The tables of a MySQL schema whose changes a rollback may leave, directly or through a trigger or a view. */
    static Set<String> tablesWithoutRollback(Connection connection, String schema) throws SQLException {
        Set<String> tables = names(connection, MYSQL_TABLES, schema);
        if (!tables.isEmpty()) {
            tables.addAll(names(connection, MYSQL_TRIGGERS, schema));
            tables.addAll(names(connection, MYSQL_VIEWS, schema));
        }
        return Set.copyOf(tables);
    }

    /** On PostgreSQL a query that is denied would otherwise abort the application's transaction. */
    private static Routine withinSavepoint(Connection connection, String name) throws SQLException {
        Savepoint before = connection.getAutoCommit() ? null : connection.setSavepoint();
        try {
            return routine(connection, POSTGRESQL_ROUTINES, name);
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
