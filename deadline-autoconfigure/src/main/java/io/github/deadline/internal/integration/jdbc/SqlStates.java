package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.policy.sql.CatalogueSql;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.util.Set;

/** Reads and writes the standard's error codes. */
final class SqlStates {

    static final String CANCELLED = "57014";
    private static final String INVALID_TRANSACTION_STATE = "25000";

    /** MySQL's errors for the connection limits of the server, of every user, and of one account. */
    private static final Set<Integer> MYSQL_FULL = Set.of(1040, 1203, 1226);

    private SqlStates() {}

    /** Spring and Hibernate each turn this into their own {@code QueryTimeoutException}. */
    static SQLException timeout(String prefix, DeadlineExceededException expiry) {
        return new SQLTimeoutException(prefix + expiry.getMessage(), CANCELLED, expiry);
    }

    /** For what fails after an expiry. It is not transient, since a loop that repeated it would never get through. */
    static SQLException aftermath(String prefix, DeadlineExceededException expiry) {
        return new SQLException(prefix + expiry.getMessage(), INVALID_TRANSACTION_STATE, expiry);
    }

    /** Whether a MySQL server had no room for a connection. The drivers may wrap its answer. */
    static boolean isMysqlFull(SQLException failure) {
        return MYSQL_FULL.contains(failure.getErrorCode())
                || (failure.getCause() instanceof SQLException cause && MYSQL_FULL.contains(cause.getErrorCode()));
    }

    /** Whether the database will never answer the query that ended with {@code failure}. */
    static boolean isDenial(SQLException failure) {
        return failure instanceof SQLFeatureNotSupportedException || CatalogueSql.isDenial(failure.getSQLState());
    }
}
