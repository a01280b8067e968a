package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.DeadlineExceededException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;

/** Reads and writes the standard's error codes. */
final class SqlStates {

    static final String CANCELLED = "57014";
    private static final String INVALID_TRANSACTION_STATE = "25000";

    private SqlStates() {}

    /** Spring and Hibernate each turn this into their own {@code QueryTimeoutException}. */
    static SQLException timeout(String prefix, DeadlineExceededException expiry) {
        return new SQLTimeoutException(prefix + expiry.getMessage(), CANCELLED, expiry);
    }

    /** For what fails after an expiry. It is not transient, since a loop that repeated it would never get through. */
    static SQLException aftermath(String prefix, DeadlineExceededException expiry) {
        return new SQLException(prefix + expiry.getMessage(), INVALID_TRANSACTION_STATE, expiry);
    }

    /** Whether the database will never answer the query that ended with {@code failure}. */
    static boolean isDenial(SQLException failure) {
        String state = failure.getSQLState();
        return failure instanceof SQLFeatureNotSupportedException || (state != null && state.startsWith("42"));
    }
}
