package io.github.deadline.internal.integration.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.tomcat.jdbc.pool.PooledConnection;
import org.jspecify.annotations.Nullable;

/** Gives connections back to the pools that have no {@link PoolAdapter} adapter. */
final class OtherPools {

    private static final Log LOG = LogFactory.getLog(OtherPools.class);
    private static final boolean TOMCAT = DataSources.isPresent("org.apache.tomcat.jdbc.pool.PooledConnection");

    private OtherPools() {}

    /** A connection that is not {@code sound} is closed, in such a way that its pool never lends it again. */
    static void giveBack(@Nullable Object source, Connection connection, boolean sound) throws SQLException {
        if (sound) {
            connection.close();
        } else if (!(DataSources.HIKARI && HikariAdapter.evict(source, connection))) {
            discard(connection);
        }
    }

    private static void discard(Connection connection) {
        if (TOMCAT) {
            quietly(() -> Tomcat.discard(connection));
        }
        PhysicalConnection link = new PhysicalConnection(connection);
        Driver driver = link.driver();
        link.sever();
        if (driver == Driver.H2) {
            // Its abort() does nothing.
            quietly(() -> ((Connection) driver.unwrap(connection)).close());
        }
        // Most pools drop a connection once they have seen it fail.
        quietly(() -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute("select 1");
            }
        });
        quietly(connection::close);
    }

    private static void quietly(Action action) {
        try {
            action.run();
        } catch (SQLException | RuntimeException | AbstractMethodError expected) {
            LOG.trace("A connection that is being discarded failed", expected);
        }
    }

    private interface Action {

        void run() throws SQLException;
    }

    /** Its pool looks at no failure, and lends a connection without a test if it has had one lately. */
    private static final class Tomcat {

        static void discard(Connection connection) throws SQLException {
            connection.unwrap(PooledConnection.class).setDiscarded(true);
        }
    }
}
