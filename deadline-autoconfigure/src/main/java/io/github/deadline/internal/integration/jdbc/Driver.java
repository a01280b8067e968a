package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.sql.Dialect;
import io.github.deadline.internal.support.instrument.OptionalClasses;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.PreferQueryMode;

/** Where JDBC drivers differ in how a statement is stopped. */
enum Driver {
    POSTGRESQL("org.postgresql.PGConnection") {
        /** {@code Statement.cancel()} misses a cursor's fetch, and holds the statement's thread until it is through. */
        @Override
        void cancel(Connection connection, Statement statement) throws SQLException {
            connection.unwrap(PGConnection.class).cancelQuery();
        }

        /** A simple query commits before the server last looks for a cancel, so it can fail and yet be applied. */
        @Override
        boolean reportsCancelledWrites(Connection connection, Statement statement) throws SQLException {
            PreferQueryMode mode = connection.unwrap(PGConnection.class).getPreferQueryMode();
            return mode == PreferQueryMode.EXTENDED || mode == PreferQueryMode.EXTENDED_CACHE_EVERYTHING;
        }
    },

    MARIADB("org.mariadb.jdbc.Connection") {
        @Override
        MysqlSession mysqlSession(Connection connection) throws SQLException {
            return MariaDbSession.of(connection);
        }

        /** Its {@code abort()} first sends a {@code KILL}, which can hang, or hit another session. */
        @Override
        void sever(Connection connection) throws SQLException {
            Object client = connection.unwrap(org.mariadb.jdbc.Connection.class).getClient();
            Socket socket = PrivateField.MARIADB_SOCKET.read(client, Socket.class);
            try {
                if (socket != null) {
                    socket.close();
                } else {
                    // A connection with failover has no single socket.
                    MariaDbSession.close(connection);
                }
            } catch (IOException e) {
                MariaDbSession.close(connection);
            }
        }

        @Override
        boolean failsOverIfSevered(Connection connection) throws SQLException {
            return MariaDbSession.hasFailover(connection);
        }

        @Override
        boolean pushesRows(int fetchSize) {
            return fetchSize != 0;
        }
    },

    CONNECTOR_J("com.mysql.cj.jdbc.JdbcConnection") {
        @Override
        MysqlSession mysqlSession(Connection connection) throws SQLException {
            return ConnectorJSession.of(connection);
        }

        @Override
        boolean pushesRows(int fetchSize) {
            return fetchSize == Integer.MIN_VALUE;
        }

        @Override
        boolean cancelsFetches() {
            return false;
        }
    },

    H2("org.h2.jdbc.JdbcConnection") {
        /** A cancel is a flag on the cached command, and only the failure that it causes takes it down. */
        @Override
        boolean keepsCancel(@Nullable SQLException failure) {
            return failure == null || !SqlStates.CANCELLED.equals(failure.getSQLState());
        }
    },

    SQLITE("org.sqlite.SQLiteConnection"),

    OTHER(Connection.class.getName());

    private static final Driver[] ALL = values();

    @SuppressWarnings("ImmutableEnumChecker") // A class is immutable.
    private final @Nullable Class<?> type;

    Driver(String typeName) {
        this.type = OptionalClasses.find(typeName);
    }

    static Driver of(Connection connection) {
        for (Driver driver : ALL) {
            if (driver.type != null && Forwarding.wraps(connection, driver.type)) {
                return driver;
            }
        }
        return OTHER;
    }

    /** Asks the server to stop what {@code statement} is running, and returns once the server has been told. */
    void cancel(Connection connection, Statement statement) throws SQLException {
        statement.cancel();
    }

    /** Whether executing a write fails as cancelled if, and only if, a cancel has undone it. */
    boolean reportsCancelledWrites(Connection connection, Statement statement) throws SQLException {
        // A write whose rows stream can still fail after its execution has returned.
        return speaksMysql() && !pushesRows(statement.getFetchSize());
    }

    /** Null unless the driver's own cancel could reach another session, so that a {@link KillTarget} must send it. */
    @Nullable
    MysqlSession mysqlSession(Connection connection) throws SQLException {
        return null;
    }

    /** Closes the socket, under a thread that may be waiting on it. */
    void sever(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }

    /**
     * Whether closing the socket under a waiting thread looks like the server's failure. The driver would then send all
     * new connections of the JVM to another host.
     */
    boolean failsOverIfSevered(Connection connection) throws SQLException {
        return false;
    }

    /** Whether the server sends rows unasked, so that closing the result set reads all that remain. */
    boolean pushesRows(int fetchSize) {
        return false;
    }

    /** Whether each row is worked out only when it is asked for, whatever the fetch size. */
    boolean computesRows() {
        return this == SQLITE;
    }

    /** Whether a cancel reaches a statement whose rows are being read. */
    boolean cancelsFetches() {
        return true;
    }

    /** Whether a cancel may lie in wait for a later statement, after one that ended with {@code failure} or none. */
    boolean keepsCancel(@Nullable SQLException failure) {
        return false;
    }

    /** Whether preparing a statement never waits for the server. */
    boolean preparesLocally() {
        return this == POSTGRESQL;
    }

    Dialect dialect() {
        return switch (this) {
            case POSTGRESQL -> Dialect.POSTGRESQL;
            case MARIADB, CONNECTOR_J -> Dialect.MYSQL;
            case H2 -> Dialect.H2;
            case SQLITE, OTHER -> Dialect.OTHER;
        };
    }

    boolean speaksMysql() {
        return this == MARIADB || this == CONNECTOR_J;
    }

    final Object unwrap(Connection connection) throws SQLException {
        return connection.unwrap(Objects.requireNonNull(type));
    }
}
