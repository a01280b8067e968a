package io.github.deadline.internal.integration.idempotency;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Locale;

/** What differs between the databases: the clock, and an insert that yields to a row already there. */
enum Dialect {
    POSTGRESQL("CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000 AS BIGINT)", "INSERT %s ON CONFLICT DO NOTHING"),
    MARIADB("(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)", "INSERT IGNORE %s"),
    H2("CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)", "INSERT %s");

    private final String now;
    private final String insert;

    Dialect(String now, String insert) {
        this.now = now;
        this.insert = insert;
    }

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            // Connector/J calls every server MySQL.
            case "MariaDB", "MySQL" -> MARIADB;
            case "H2" -> H2;
            default ->
                throw new SQLFeatureNotSupportedException(
                        "Idempotency keys need PostgreSQL, MariaDB or H2, but the database is " + product);
        };
    }

    /** Epoch milliseconds on the database's clock, whatever the session's time zone. */
    String now() {
        return now;
    }

    /** {@code into} is the statement from its INTO on. H2 has no such form, and fails on a duplicate instead. */
    String insertIfAbsent(String into) {
        return insert.replace("%s", into);
    }

    String schemaScript() {
        return "io/github/deadline/idempotency/schema-" + name().toLowerCase(Locale.ROOT) + ".sql";
    }
}
