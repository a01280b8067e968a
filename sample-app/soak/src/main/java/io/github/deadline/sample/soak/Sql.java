package io.github.deadline.sample.soak;

import io.github.deadline.fixtures.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** Asks the database itself, past the services and the faulty network. */
final class Sql {

    private Sql() {}

    /** For a query that gives one number. */
    static long count(TestDatabase database, String query) throws SQLException {
        return counts(database, "select '', (" + query + ")").getOrDefault("", 0L);
    }

    /** For a query that gives a name and a number in each row. */
    static Map<String, Long> counts(TestDatabase database, String query) throws SQLException {
        Map<String, Long> counts = new HashMap<>();
        pairs(database, query).forEach((name, number) -> counts.put(name, Long.valueOf(number)));
        return counts;
    }

    /** For a query that gives a key and a value in each row. */
    static Map<String, String> pairs(TestDatabase database, String query) throws SQLException {
        Map<String, String> pairs = new HashMap<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                pairs.put(rows.getString(1), rows.getString(2));
            }
        }
        return pairs;
    }
}
