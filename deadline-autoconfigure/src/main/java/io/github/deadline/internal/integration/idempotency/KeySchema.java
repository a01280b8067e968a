package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.StringUtils;

/** Makes sure that the table exists, and in the format that this release reads and writes. */
final class KeySchema {

    private static final int FORMAT_VERSION = 1;

    /** Instances that start together can each lose a race for any one of the script's statements. */
    private static final int MOST_TRIES = 5;

    private static final int MISSING = 0;

    private KeySchema() {}

    static void require(Connection connection, boolean create) throws SQLException {
        String script = Dialect.of(connection).schemaScript();
        if (create && version(connection) == MISSING) {
            create(connection, script);
        }
        int version = version(connection);
        if (version == MISSING) {
            throw new SQLException("The table is missing or unreadable. Run classpath:" + script
                    + ", or set 'deadline.idempotency.create-table' to true");
        }
        if (version != FORMAT_VERSION) {
            throw new SQLException(
                    "The table has format version " + version + ", but this release knows only " + FORMAT_VERSION);
        }
    }

    /** The script writes the version last, so a version means that all of it has run. */
    private static int version(Connection connection) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT MAX(version) FROM deadline_idempotency_format")) {
            return row.next() ? row.getInt(1) : MISSING;
        } catch (SQLException noTable) {
            return MISSING;
        }
    }

    private static void create(Connection connection, String script) throws SQLException {
        for (int tries = 1; ; tries++) {
            try {
                run(connection, script);
                return;
            } catch (SQLException failure) {
                if (tries == MOST_TRIES) {
                    throw new SQLException("The table could not be created. Run classpath:" + script, failure);
                }
            }
        }
    }

    private static void run(Connection connection, String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            String text = new ClassPathResource(script, KeySchema.class.getClassLoader()).getContentAsString(UTF_8);
            for (String sql : StringUtils.tokenizeToStringArray(text, ";")) {
                statement.execute(sql);
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
