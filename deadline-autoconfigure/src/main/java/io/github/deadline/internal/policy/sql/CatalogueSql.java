package io.github.deadline.internal.policy.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queries that ask a database about its routines, tables and sessions. */
public final class CatalogueSql {

    /** How many connections one cancel opens in search of the server that holds a MySQL session. */
    public static final int MOST_SEARCHES = 8;

    /** MariaDB's error for a {@link #killQuery} that comes after its statement has ended. */
    public static final int NO_SUCH_QUERY = 1957;

    /** Describes a MySQL server, as the end of {@link #session} does. */
    public static final String SERVER = "select concat_ws(' ', @@hostname, @@port, @@server_id)";

    /** Names the tables of a MySQL schema whose engine cannot roll back. */
    public static final String TABLES_WITHOUT_ROLLBACK = """
            select t.table_name from information_schema.tables t
            join information_schema.engines e on e.engine = t.engine
            where t.table_schema = ? and e.transactions <> 'YES'""";

    /** Names the tables with triggers and the views of a MySQL schema, since each may lead to such a table. */
    public static final List<String> WAYS_TO_OTHER_TABLES = List.of(
            "select event_object_table from information_schema.triggers where event_object_schema = ?",
            "select table_name from information_schema.views where table_schema = ?");

    /**
     * Whether a commit involves no other server. A cancel ends the wait for a synchronous standby with a success that
     * is not replicated, and leaves it open what a foreign server has done.
     */
    static final String POSTGRESQL_COMMITS_ALONE = """
            select pg_catalog.version() like 'PostgreSQL%'
            and pg_catalog.current_setting('synchronous_standby_names') = ''
            and not exists (select 1 from pg_catalog.pg_foreign_server)
            and not exists (select 1 from pg_catalog.pg_extension where extname in ('dblink', 'citus'))""";

    /** As {@link #POSTGRESQL_COMMITS_ALONE}. MySQL skips the comment, whose table it lacks, and says no. */
    static final String MARIADB_COMMITS_ALONE = """
            select version() like '%MariaDB%' /*M! and not exists (select 1 from information_schema.global_variables
            where variable_name in ('RPL_SEMI_SYNC_MASTER_ENABLED', 'WSREP_ON') and variable_value = 'ON') */""";

    /** Whether a table is InnoDB's and has no trigger, which could lead to one that cannot roll back. */
    static final String MARIADB_PLAIN_TABLE = """
            select (select min(engine <=> 'InnoDB') from information_schema.tables
            where table_schema = ? and lower(table_name) = ?)
            and not exists (select 1 from information_schema.triggers
            where event_object_schema = ? and lower(event_object_table) = ?)""";

    private static final String POSTGRESQL_ROUTINES = """
            select p.provolatile = 'v' from pg_catalog.pg_proc p
            join pg_catalog.pg_namespace n on n.oid = p.pronamespace
            where n.nspname not in ('pg_catalog', 'information_schema') and pg_catalog.lower(p.proname) = ?""";

    private static final String MYSQL_ROUTINES = """
            select sql_data_access not in ('READS SQL DATA', 'NO SQL') from information_schema.routines
            where lower(routine_name) = ?""";

    private static final String H2_ROUTINES =
            "select is_deterministic <> 'YES' from information_schema.routines where lower(routine_name) = ?";

    private CatalogueSql() {}

    /** Describes a MySQL session by its server and the address that it came from. A user may read their own. */
    public static String session(long id) {
        return "select concat_ws(' ', id, host, @@hostname, @@port, @@server_id)"
                + " from information_schema.processlist where id = " + id;
    }

    /** As {@link #session}, from within. It gives no row behind a SQL proxy, which may lend the session to others. */
    public static String ownSession(long id) {
        return session(id) + " and id = connection_id()";
    }

    /** Whether the database will never answer a query that failed with {@code sqlState}. */
    public static boolean isDenial(@Nullable String sqlState) {
        return sqlState != null && sqlState.startsWith("42");
    }

    /** Gives the id of the statement that a MariaDB session is running, or no row. */
    public static String runningQuery(long id) {
        return "select concat(query_id) from information_schema.processlist where info is not null and id = " + id;
    }

    /** Kills the statement that {@link #runningQuery} has named, and never a later one of its session. */
    public static String killQuery(String queryId) {
        return "kill query id " + Long.parseLong(queryId);
    }

    /** Gives a row for every routine of a name that is not built in, which says whether it may write. */
    public static String routines(Dialect dialect) {
        return switch (dialect) {
            case POSTGRESQL -> POSTGRESQL_ROUTINES;
            case MYSQL -> MYSQL_ROUTINES;
            case H2 -> H2_ROUTINES;
            case OTHER -> throw new IllegalArgumentException("No query is known for this database");
        };
    }
}
