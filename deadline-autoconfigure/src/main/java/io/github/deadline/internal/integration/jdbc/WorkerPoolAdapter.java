package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.time.Nanos;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Limits each wait in a pool that has one timeout for all borrowers. Where no idle connection is left for a borrower, a
 * worker waits on its behalf. No thread is interrupted, which could break a pool that is starting or connecting.
 */
abstract class WorkerPoolAdapter implements PoolAdapter {

    private final DataSource source;
    private final BorrowWorkers workers = new BorrowWorkers();
    private final AtomicInteger borrowers = new AtomicInteger();
    private final ConnectFailures failures = new ConnectFailures();

    WorkerPoolAdapter(DataSource source) {
        this.source = source;
    }

    /** Connections that are ready to be lent. Like the other figures, it must not block or start the pool. */
    abstract int idle();

    /** A timeout in a pool's own terms, where none or a negative one means no limit. */
    static long limitOf(long millis) {
        return millis > 0 ? TimeUnit.MILLISECONDS.toNanos(millis) : Nanos.UNLIMITED;
    }

    @Override
    public @Nullable Connection borrow(Step step, long queuedNanos) throws SQLException {
        try {
            if (borrowers.incrementAndGet() <= idle() || !step.isBounded()) {
                return connect();
            }
            return workers.borrow(step, this::connect);
        } catch (RejectedExecutionException e) {
            return connect();
        } finally {
            borrowers.decrementAndGet();
        }
    }

    /** A worker gets here too, so the driver's error is kept even if the borrower has left. */
    private Connection connect() throws SQLException {
        try {
            Connection connection = source.getConnection();
            failures.borrowed();
            return connection;
        } catch (SQLException e) {
            failures.noteIfFromDriver(e);
            throw e;
        }
    }

    @Override
    public @Nullable String connectFailure() {
        String failure = failures.last();
        return failure != null && idle() > 0 ? null : failure;
    }

    @Override
    public void giveBack(Connection connection, boolean sound) throws SQLException {
        OtherPools.giveBack(source, connection, sound);
    }
}
