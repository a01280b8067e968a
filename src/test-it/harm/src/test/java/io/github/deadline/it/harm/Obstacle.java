package io.github.deadline.it.harm;

import io.github.deadline.fixtures.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;

/** Something that a test holds, and for which a request has to wait. */
final class Obstacle {

    private final List<Connection> held = new ArrayList<>();

    private Obstacle() {}

    /** The locks that a statement takes, held on a connection which is not the application's. */
    static Obstacle locking(TestDatabase database, String sql) throws SQLException {
        Obstacle obstacle = new Obstacle();
        Connection connection = database.connect();
        obstacle.held.add(connection);
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return obstacle;
    }

    /** Every connection of a pool. No SQL is sent on them, so the starter has no write to wonder about. */
    static Obstacle draining(DataSource pool, int size) throws SQLException {
        Obstacle obstacle = new Obstacle();
        for (int i = 0; i < size; i++) {
            obstacle.held.add(pool.getConnection());
        }
        return obstacle;
    }

    /** Gives way once the request is answered or the time is up, and returns whether the answer came first. */
    boolean outlasts(CompletableFuture<Reply> reply, Duration most) throws Exception {
        try {
            reply.get(most.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } finally {
            close();
        }
    }

    /** Sends a POST, and keeps it waiting for the given time. */
    Reply delay(Caller caller, String path, Duration time) throws Exception {
        CompletableFuture<Reply> reply = caller.start("POST", path);
        outlasts(reply, time);
        return reply.join();
    }

    void close() throws SQLException {
        for (Connection connection : held) {
            connection.close();
        }
    }
}
