package io.github.deadline.internal.policy.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the text of a piece of SQL shows.
 *
 * @param calls the routines that it may call
 * @param tables the tables that it may change, create or drop
 * @param changesSession whether it may leave a setting, a lock or a variable on its connection
 * @param ignoresErrors whether it has MySQL's IGNORE, with which a killed statement can succeed half done
 */
public record Sql(SqlKind kind, List<Name> calls, List<Name> tables, boolean changesSession, boolean ignoresErrors) {

    public static final Sql UNCLEAR = new Sql(SqlKind.UNCLEAR, List.of(), List.of(), true, true);

    /**
     * A name in lower case, with its qualifier as it was written.
     *
     * @param procedure whether it follows CALL, so that it cannot be a built-in function or a keyword
     */
    public record Name(@Nullable String qualifier, String name, boolean procedure) {}

    /** Whether it reads what the statement before it left, so that no query may come between the two. */
    public boolean dependsOnLastStatement() {
        return calls.stream().anyMatch(call -> SqlWords.ABOUT_LAST_STATEMENT.contains(call.name));
    }
}
