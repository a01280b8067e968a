package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.integration.jdbc.Sql.Name;
import io.github.deadline.internal.time.Clock;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** What one data source's database has said of its routines and tables. Each name is asked about once. */
final class Catalogue {

    private static final Log LOG = LogFactory.getLog(Catalogue.class);
    private static final int MOST_ANSWERS = 4096;

    /** Another process can change the schema, so answers are not kept for good. */
    private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Clock clock;
    private final Map<String, Routine> routines = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> tablesWithoutRollback = new ConcurrentHashMap<>();
    private volatile long since;

    /** What a name before a bracket is. */
    enum Routine {
        /** The database has no routine of that name, so it is a built-in function, a type or a keyword. */
        BUILT_IN,
        READ_ONLY,
        MAY_WRITE
    }

    /** The connection that a question would be put on. */
    interface Source {

        Driver driver();

        /** The database that unqualified tables are in. */
        @Nullable
        String database() throws SQLException;

        /** The answer to {@code question}, or null if it may not be put now. */
        <T> @Nullable T ask(Question<T> question) throws SQLException;
    }

    /** A query of the catalogue. */
    @FunctionalInterface
    interface Question<T> {

        T putTo(Connection connection) throws SQLException;
    }

    Catalogue(Clock clock) {
        this.clock = clock;
        this.since = clock.nanoTime();
    }

    void forget() {
        since = clock.nanoTime();
        routines.clear();
        tablesWithoutRollback.clear();
    }

    Routine routine(Name call, Source source) throws SQLException {
        String name = call.name();
        if (SqlWords.WRITING_CALLS.contains(name)) {
            return Routine.MAY_WRITE;
        }
        if (SqlWords.SLEEPS.contains(name) && !call.procedure()) {
            return Routine.BUILT_IN;
        }
        // JDBC's metadata lists neither procedures as functions nor what is in a package.
        if (source.driver() == Driver.OTHER && (call.procedure() || call.qualifier() != null)) {
            return Routine.MAY_WRITE;
        }
        Routine found = answer(
                routines,
                name,
                source,
                connection -> CatalogueQueries.routine(connection, source.driver(), name),
                assumed(name));
        return found == Routine.BUILT_IN && call.procedure() ? Routine.MAY_WRITE : found;
    }

    /** Whether a call writes nothing, as far as that is known without asking. */
    boolean isKnownToRead(Name call) {
        String name = call.name();
        return !call.procedure()
                && !SqlWords.WRITING_CALLS.contains(name)
                && routines.getOrDefault(name, assumed(name)) != Routine.MAY_WRITE;
    }

    /** Only for MySQL and MariaDB. */
    boolean lacksRollback(Name table, Source source) throws SQLException {
        String schema = table.qualifier() != null ? table.qualifier() : source.database();
        return schema != null
                && answer(
                                tablesWithoutRollback,
                                schema,
                                source,
                                connection -> CatalogueQueries.tablesWithoutRollback(connection, schema),
                                Set.of())
                        .contains(table.name());
    }

    private static Routine assumed(String name) {
        boolean builtIn = SqlWords.USUALLY_BUILT_IN.contains(name)
                || SqlWords.LOCKING_CALLS.contains(name)
                || SqlWords.TIDYING_CALLS.contains(name)
                || SqlWords.ABOUT_LAST_STATEMENT.contains(name);
        return builtIn ? Routine.BUILT_IN : Routine.MAY_WRITE;
    }

    private <T> T answer(Map<String, T> answers, String key, Source source, Question<T> question, T assumed)
            throws SQLException {
        if (clock.nanoTime() - since > KEPT_NANOS || answers.size() >= MOST_ANSWERS) {
            forget();
        }
        T answer = answers.get(key);
        if (answer != null) {
            return answer;
        }
        try {
            answer = source.ask(question);
        } catch (SQLException failure) {
            if (Expiries.findLocal(failure) != null) {
                throw failure;
            }
            LOG.debug("Could not read the database's catalogue", failure);
            // Any other failure may be this one connection's, such as an aborted transaction.
            answer = SqlStates.isDenial(failure) ? assumed : null;
        }
        if (answer == null) {
            return assumed;
        }
        answers.put(key, answer);
        return answer;
    }
}
