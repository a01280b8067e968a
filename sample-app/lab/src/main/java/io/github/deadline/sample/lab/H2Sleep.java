package io.github.deadline.sample.lab;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.h2.command.Prepared;
import org.h2.command.dml.NoOperation;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;

/** PostgreSQL's {@code pg_sleep} for H2: a slow query that uses no CPU and can be cancelled. */
public final class H2Sleep {

    private static final long CHECK_EVERY_NANOS = 2_000_000;

    private H2Sleep() {}

    static void define(DataSource database) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            if (connection.isWrapperFor(JdbcConnection.class)) {
                statement.execute("create alias if not exists pg_sleep for '" + H2Sleep.class.getName() + ".sleep'");
            }
        }
    }

    /** Called by H2. */
    public static void sleep(Connection connection, double seconds) {
        SessionLocal session = (SessionLocal) ((JdbcConnection) connection).getSession();
        // Any statement of the session can tell whether the running one was cancelled.
        Prepared query = new NoOperation(session);
        long end = System.nanoTime() + (long) (seconds * 1e9);
        for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
            query.checkCanceled();
            LockSupport.parkNanos(Math.min(left, CHECK_EVERY_NANOS));
        }
    }
}
