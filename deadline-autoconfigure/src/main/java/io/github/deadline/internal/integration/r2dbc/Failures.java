package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.DeadlineExceededException;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.R2dbcNonTransientResourceException;
import io.r2dbc.spi.R2dbcTimeoutException;
import org.jspecify.annotations.Nullable;

/** Expiries in R2DBC's own exception family. */
final class Failures {

    private static final String CANCELLED = "57014";
    private static final String INVALID_TRANSACTION_STATE = "25000";

    private Failures() {}

    /** Spring turns this into its {@code QueryTimeoutException}. */
    static R2dbcException timeout(String prefix, DeadlineExceededException expiry) {
        return new R2dbcTimeoutException(prefix + expiry.getMessage(), CANCELLED, expiry);
    }

    /** For what fails after an expiry. It is not transient, since a loop that repeated it would never get through. */
    static R2dbcException aftermath(String prefix, DeadlineExceededException expiry) {
        return new R2dbcNonTransientResourceException(prefix + expiry.getMessage(), INVALID_TRANSACTION_STATE, expiry);
    }

    /** Null for a failure that is not the server's, such as one of the subscriber's own mapping. */
    static @Nullable String sqlState(Throwable failure) {
        return failure instanceof R2dbcException error ? error.getSqlState() : null;
    }
}
