package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.shape.FailureShape;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;

/** Why a pool cannot open connections, as its borrowers last heard it from the driver. */
final class ConnectFailures {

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
