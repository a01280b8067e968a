package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.pool.PoolPolicy;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A pool whose wait can be limited for each borrower. */
interface PoolAdapter extends PoolPolicy.Pool {

    /**
     * A connection, or null if {@code step} ran out first. The pool's own timeout, of which {@code queuedNanos} are
     * already spent, fails in the pool's own way.
     */
    @Nullable
    Connection borrow(Step step, long queuedNanos) throws SQLException;

    boolean isAutoCommit();

    /** Takes a connection back. One that is not {@code sound} is never lent again. */
    void giveBack(Connection connection, boolean sound) throws SQLException;
}
