package io.github.deadline.internal.integration.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A driver's current session with a MySQL or MariaDB server. A connection with failover goes through several. */
interface MysqlSession {

    /** A connection that cancels gives up after this long, so that a silent server does not keep its thread. */
    int TIMEOUT_MILLIS = 5_000;

    /** The driver's own connection, beneath any pool or decorator. */
    Connection connection();

    /** An object that lives as long as the session does. */
    Object key();

    /** The id that the session was given when it connected. */
    long threadId();

    /** The way to the session's address. It must not refer to {@link #key()}. */
    Address address();

    /** Opens further connections with a session's address and credentials. A balancer may send them anywhere. */
    interface Address {

        Connection connect() throws SQLException;

        /** Tells the driver of a cancel, where its own {@code Statement.cancel()} would have. */
        default void cancelled(Statement statement) throws SQLException {}
    }
}
