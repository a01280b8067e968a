package io.github.deadline.internal.policy.sql;

import io.github.deadline.internal.policy.sql.Sql.Name;
import io.github.deadline.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What one data source's database has said of its routines and tables. Each name is asked about once. */
public final class Catalogue {

    private static final int MOST_ANSWERS = 4096;

    /** Another process can change the schema, so answers are not kept for good. */
    private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Clock clock;
    private final Map<String, Routine> routines = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> tablesWithoutRollback = new ConcurrentHashMap<>();
    private final Map<Question, Boolean> facts = new ConcurrentHashMap<>();
    private volatile long since;

    /** What a name before a bracket is. */
    public enum Routine {
        /** The database has no routine of that name, so it is a built-in function, a type or a keyword. */
        BUILT_IN,
        READ_ONLY,
        MAY_WRITE
    }

    /** A query whose one value is yes or no. */
    public record Question(String sql, List<String> parameters) {}

    /** The connection that a question would be put on. An answer is null if the question may not be put now. */
    public interface Source<X extends Exception> {

        Dialect dialect();

        /** The database that unqualified tables are in. */
        @Nullable
        String database() throws X;

        @Nullable
        Routine routine(String name) throws X;

        /** The tables of a MySQL schema whose changes a rollback may leave, directly or through a trigger or a view. */
        @Nullable
        Set<String> tablesWithoutRollback(String schema) throws X;

        default @Nullable Boolean answer(Question question) throws X {
            return null;
        }
    }

    public Catalogue(Clock clock) {
        this.clock = clock;
        this.since = clock.nanoTime();
    }

    public void forget() {
        since = clock.nanoTime();
        routines.clear();
        tablesWithoutRollback.clear();
        facts.clear();
    }

    public <X extends Exception> Routine routine(Name call, Source<X> source) throws X {
        String name = call.name();
        if (SqlWords.WRITING_CALLS.contains(name)) {
            return Routine.MAY_WRITE;
        }
        if (SqlWords.SLEEPS.contains(name) && !call.procedure()) {
            return Routine.BUILT_IN;
        }
        // JDBC's metadata lists neither procedures as functions nor what is in a package.
        if (source.dialect() == Dialect.OTHER && (call.procedure() || call.qualifier() != null)) {
            return Routine.MAY_WRITE;
        }
        Routine found = known(routines, name);
        if (found == null) {
            found = source.routine(name);
            if (found == null) {
                found = assumed(name);
            } else {
                learnRoutine(name, found);
            }
        }
        return found == Routine.BUILT_IN && call.procedure() ? Routine.MAY_WRITE : found;
    }

    /** Whether a call writes nothing, as far as that is known without asking. */
    public boolean isKnownToRead(Name call) {
        String name = call.name();
        return !call.procedure()
                && !SqlWords.WRITING_CALLS.contains(name)
                && routines.getOrDefault(name, assumed(name)) != Routine.MAY_WRITE;
    }

    /** Only for MySQL and MariaDB. */
    public <X extends Exception> boolean lacksRollback(Name table, Source<X> source) throws X {
        String schema = table.qualifier() != null ? table.qualifier() : source.database();
        if (schema == null) {
            return false;
        }
        Set<String> tables = known(tablesWithoutRollback, schema);
        if (tables == null) {
            tables = source.tablesWithoutRollback(schema);
            if (tables == null) {
                return false;
            }
            learnTables(schema, tables);
        }
        return tables.contains(table.name());
    }

    /** Whether the database has said yes. */
    public <X extends Exception> boolean holds(Question question, Source<X> source) throws X {
        Boolean answer = known(facts, question);
        if (answer == null && (answer = source.answer(question)) != null) {
            learn(question, answer);
        }
        return Boolean.TRUE.equals(answer);
    }

    /** Keeps an answer, which a source that cannot wait for it gives later. */
    public void learnRoutine(String name, Routine routine) {
        routines.put(name, routine);
    }

    /** As {@link #learnRoutine}, for a schema's tables that cannot roll back. */
    public void learnTables(String schema, Set<String> withoutRollback) {
        tablesWithoutRollback.put(schema, withoutRollback);
    }

    /** As {@link #learnRoutine}, for a question. */
    public void learn(Question question, boolean answer) {
        facts.put(question, answer);
    }

    /** What a name is taken for while the database has not said. */
    public static Routine assumed(String name) {
        boolean builtIn = SqlWords.USUALLY_BUILT_IN.contains(name)
                || SqlWords.LOCKING_CALLS.contains(name)
                || SqlWords.TIDYING_CALLS.contains(name)
                || SqlWords.ABOUT_LAST_STATEMENT.contains(name);
        return builtIn ? Routine.BUILT_IN : Routine.MAY_WRITE;
    }

    private <K, T> @Nullable T known(Map<K, T> answers, K key) {
        if (clock.nanoTime() - since > KEPT_NANOS || answers.size() >= MOST_ANSWERS) {
            forget();
        }
        return answers.get(key);
    }
}
