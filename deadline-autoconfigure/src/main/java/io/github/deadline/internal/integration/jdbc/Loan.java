package io.github.deadline.internal.integration.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** A borrowed connection, and the way to give it back. */
record Loan(Connection connection, Release release) {

    /** Called exactly once. */
    @FunctionalInterface
    interface Release {

        /** A connection that is not {@code sound} must serve nobody else. It ran SQL for {@code sqlNanos}. */
        void run(boolean sound, long sqlNanos) throws SQLException;
    }
}
