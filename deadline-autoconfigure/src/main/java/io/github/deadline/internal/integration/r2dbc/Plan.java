package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.sql.SqlKind;
import io.r2dbc.spi.R2dbcException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one statement runs, as the write rules have decided when its turn came. Its callbacks run under the lock of the
 * {@link StatementExecutor}.
 *
 * @param several whether the server runs more than one statement for it
 * @param revocable whether it is an auto-commit write that the server is asked to take back when it is due
 * @param onEnd is told once how it ended
 * @param onExpiry books a cut, and gives the exception for it
 */
record Plan(
        Step step,
        SqlKind kind,
        boolean several,
        boolean revocable,
        End onEnd,
        Function<DeadlineExceededException, R2dbcException> onExpiry) {

    /** Books the end of a statement. */
    @FunctionalInterface
    interface End {

        /** {@code sqlState} is null unless the server has said why it failed. */
        void accept(boolean succeeded, @Nullable String sqlState);
    }
}
