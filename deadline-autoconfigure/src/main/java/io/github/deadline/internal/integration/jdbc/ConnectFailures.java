package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.shape.FailureShape;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;

/** Why a pool cannot open connections, as its borrowers last heard it from the driver. */
final class ConnectFailures {

    private static final int DEEPEST_CAUSE = 10;

    private volatile @Nullable String last;

    /** A pool's timeout has the driver's error as its cause, if there is one. A pool that cannot start throws that. */
    void note(SQLException failure) {
        if (Thread.currentThread().isInterrupted()) {
            return;
        }
        boolean timeout = failure instanceof SQLTransientConnectionException
                && String.valueOf(failure.getMessage()).contains("Connection is not available");
        Throwable drivers = timeout ? failure.getCause() : failure;
        last = drivers == null ? null : FailureShape.ofConnecting(drivers);
    }

    /** For a pool that throws its own timeouts and the driver's errors alike. Only the driver's have an SQL state. */
    void noteIfFromDriver(SQLException failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof SQLException drivers && drivers.getSQLState() != null) {
                note(drivers);
                return;
            }
        }
    }

    void borrowed() {
        if (last != null) {
            last = null;
        }
    }

    @Nullable
    String last() {
        return last;
    }
}
