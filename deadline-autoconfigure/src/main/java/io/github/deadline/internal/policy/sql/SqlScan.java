package io.github.deadline.internal.policy.sql;

import static io.github.deadline.internal.policy.sql.SqlTokens.END;

import io.github.deadline.internal.policy.sql.Sql.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass over the rest of a statement, which gathers its calls and tables, and the signs that it does more. */
final class SqlScan {

    /** After these, a name and a bracket are a table with its columns, or a type with its size. */
    private static final Set<String> NAMING = Set.of("as", "with", "recursive", "into", "table");

    /** These only lock, show or say what becomes of a temporary table. */
    private static final Set<String> CLAUSES =
            Set.of("for update", "key update", "show create", "on commit", "commit drop", "commit delete");

    /** With more names than this, the catalogue is not asked about each. */
    private static final int MOST_NAMES = 64;

    final Set<Name> calls = new LinkedHashSet<>();
    final List<Name> tables = new ArrayList<>(1);

    /** It holds a further statement, or text that cannot be read. */
    boolean unclear;

    boolean writes;
    boolean selectsInto;
    boolean changesSession;
    boolean hasFrom;
    boolean ignoresErrors;

    private final SqlTokens tokens;
    private Set<String> endOfTables;
    private boolean procedureNext;
    private String earlier = END;
    private String last;
    private @Nullable String qualifier;
    private String lastText = "";

    /** {@code from} is the token that was read last. Names are tables until one of {@code endOfTables}, if any. */
    SqlScan(SqlTokens tokens, String from, Set<String> endOfTables) {
        this.tokens = tokens;
        this.last = from;
        this.endOfTables = endOfTables;
        this.procedureNext = from.equals("call");
        String token;
        do {
            token = tokens.next();
            accept(token);
        } while (!token.equals(END) && !unclear);
    }

    private void accept(String token) {
        unclear = token.equals(SqlTokens.UNREADABLE) || (last.equals(";") && !token.equals(END));
        if (isName(last) && !lastText.isEmpty() && !token.equals(".")) {
            nameEnded(token.equals("("));
        }
        if (endOfTables.contains(token)) {
            endOfTables = Set.of();
        }
        ignoresErrors |= last.equals("ignore");
        changesSession |= token.equals(SqlTokens.ASSIGNMENT) || (token.equals("@") && last.equals("into"));
        selectsInto |= last.equals("into") && !token.equals("@");
        unclear |= calls.size() + tables.size() > MOST_NAMES;
        if (isName(token)) {
            qualifier = last.equals(".") ? lastText : null;
            lastText = tokens.text();
        }
        earlier = last;
        last = token;
    }

    private void nameEnded(boolean bracket) {
        boolean bare = qualifier == null && !last.equals(SqlTokens.QUOTED_NAME);
        if (bare && !earlier.equals("@")) {
            keyword(bracket);
        }
        boolean table = !endOfTables.isEmpty() && !(bare && SqlWords.MODIFIERS.contains(last));
        if (table) {
            tables.add(name());
        }
        // The bracket after a statement's first table holds its columns.
        boolean call = bracket && !(table && tables.size() == 1) && !NAMING.contains(earlier);
        if (procedureNext || (call && !(bare && SqlWords.SYNTAX.contains(last)))) {
            called(name());
        }
    }

    private void called(Name routine) {
        calls.add(routine);
        procedureNext = false;
        changesSession |=
                SqlWords.LOCKING_CALLS.contains(routine.name()) || SqlWords.TIDYING_CALLS.contains(routine.name());
    }

    private Name name() {
        return new Name(qualifier, lastText.toLowerCase(Locale.ROOT), procedureNext);
    }

    private void keyword(boolean bracket) {
        // MySQL has functions with these two names.
        boolean function = bracket && (last.equals("insert") || last.equals("truncate"));
        boolean writing = SqlWords.WRITING.contains(last);
        if ((writing || SqlWords.STARTING.contains(last)) && !function && !CLAUSES.contains(earlier + " " + last)) {
            writes |= writing;
            unclear |= !writing;
        }
        hasFrom |= last.equals("from");
    }

    private static boolean isName(String token) {
        return !token.isEmpty()
                && (token.equals(SqlTokens.QUOTED_NAME)
                        || token.charAt(0) == '_'
                        || Character.isLetter(token.charAt(0)));
    }
}
