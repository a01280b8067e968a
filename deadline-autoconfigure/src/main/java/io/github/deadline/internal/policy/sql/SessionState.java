package io.github.deadline.internal.policy.sql;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.sql.Sql.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one borrower may have left on a connection: settings, locks and temporary tables. */
final class SessionState {

    private static final int MOST_TABLES = 64;

    private final Set<String> temporaryTables = new HashSet<>();

    /** The request that first changed the session, and how far it had been stopped by then. */
    private @Nullable RequestState changedBy;

    private @Nullable DeadlineExceededException earlierExpiry;
    private boolean stoppedEarlier;
    private boolean cutAfterChange;

    void changed(RequestState request) {
        if (changedBy == null) {
            changedBy = request;
            earlierExpiry = request.lastExpiry();
            stoppedEarlier = request.isStopped();
        }
    }

    /** Something on the connection was cut or refused. */
    void cut() {
        cutAfterChange |= changedBy != null;
    }

    /** Whether an expiry, here or elsewhere in the request, may have kept the borrower from undoing a change. */
    @SuppressWarnings("ReferenceEquality") // Each expiry is an object of its own.
    boolean mayBeLeftChanged() {
        return cutAfterChange
                || (changedBy != null
                        && (changedBy.lastExpiry() != earlierExpiry || changedBy.isStopped() != stoppedEarlier));
    }

    void createdTemporary(List<Name> tables) {
        if (tables.size() == 1 && temporaryTables.size() < MOST_TABLES) {
            temporaryTables.add(tables.get(0).name());
        }
    }

    /** A table of the same name may be hidden behind a temporary one. */
    void dropped(List<Name> tables) {
        tables.forEach(table -> temporaryTables.remove(table.name()));
    }

    boolean areTemporary(List<Name> tables) {
        return tables.size() == 1
                && tables.get(0).qualifier() == null
                && temporaryTables.contains(tables.get(0).name());
    }
}
