package io.github.deadline.internal.integration.jdbc;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.pool.ProxyConnection;
import io.github.deadline.internal.budget.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Limits each wait for a HikariCP connection.
 *
 * <p>HikariCP takes a timeout for each call, but ignores it while it starts the pool, is suspended, or validates
 * an idle connection. When one of these is likely, a worker does the borrowing, and the borrower waits for the worker.
 */
final class HikariAdapter implements PoolAdapter {

    /** For this long, a connection that came back sound is taken as proof that the database answers. */
    private static final long PROOF_NANOS = 10 * MILLISECOND;

    /** HikariCP's own default. */
    private static final int DEFAULT_SIZE = 10;

    private final HikariDataSource source;
    private final BorrowWorkers workers = new BorrowWorkers();
    private final ConnectFailures failures = new ConnectFailures();
    private volatile long provenAt = System.nanoTime() - PROOF_NANOS;

    private HikariAdapter(HikariDataSource source) {
        this.source = source;
    }

    /** Null for another pool, and for a subclass with a {@code getConnection} of its own, which must not be skipped. */
    static @Nullable PoolAdapter of(DataSource source) {
        return source instanceof HikariDataSource hikari && DataSources.borrowsAs(source, HikariDataSource.class)
                ? new HikariAdapter(hikari)
                : null;
    }

    /** For a subclass with no adapter. False if {@code connection} is not one that HikariCP would know as its own. */
    static boolean evict(@Nullable Object source, Connection connection) {
        if (source instanceof HikariDataSource hikari && connection instanceof ProxyConnection) {
            hikari.evictConnection(connection);
            return true;
        }
        return false;
    }

    @Override
    public @Nullable Connection borrow(Step step, long queuedNanos) throws SQLException {
        try {
            Connection connection = borrowWithin(step, queuedNanos);
            if (connection != null) {
                failures.borrowed();
            }
            return connection;
        } catch (SQLException e) {
            failures.note(e);
            throw e;
        }
    }

    @Override
    public @Nullable String connectFailure() {
        String failure = failures.last();
        HikariPoolMXBean pool = failure == null ? null : source.getHikariPoolMXBean();
        return pool != null && pool.getIdleConnections() > 0 ? null : failure;
    }

    private @Nullable Connection borrowWithin(Step step, long queuedNanos) throws SQLException {
        if ((!step.isBounded() && queuedNanos == 0) || source.isClosed()) {
            return source.getConnection();
        }
        HikariPoolMXBean pool = source.getHikariPoolMXBean();
        boolean mayStall = pool == null
                || !source.isRunning()
                || (System.nanoTime() - provenAt > PROOF_NANOS && pool.getIdleConnections() > 0);
        return mayStall && step.isBounded() ? borrowThroughWorker(step, queuedNanos) : borrowHere(step, queuedNanos);
    }

    private @Nullable Connection borrowHere(Step step, long queuedNanos) throws SQLException {
        if (!(source.getHikariPoolMXBean() instanceof HikariPool pool)) {
            return source.getConnection();
        }
        long ownMillis = ownMillis(queuedNanos);
        while (true) {
            long millis = Math.min(ownMillis, Math.max(0, step.remainingNanos() - 1) / MILLISECOND + 1);
            try {
                return pool.getConnection(millis);
            } catch (SQLTransientConnectionException e) {
                ownMillis -= millis;
                if (ownMillis <= 0) {
                    throw forWholeWait(e);
                }
                // More is left only if the step grew meanwhile: its request has written, or has ended normally.
                if (step.remainingNanos() < MILLISECOND) {
                    failures.note(e);
                    throw step.expired(e);
                }
            }
        }
    }

    /** What is left of the pool's own timeout. */
    private long ownMillis(long queuedNanos) {
        return Math.max(0, source.getConnectionTimeout() - queuedNanos / MILLISECOND);
    }

    /** HikariCP's message gives only the part of the wait that it saw, which after the gate may be none. */
    private SQLException forWholeWait(SQLTransientConnectionException timeout) {
        String message = String.valueOf(timeout.getMessage())
                .replaceFirst("after \\d+ms", "after " + source.getConnectionTimeout() + "ms");
        SQLException whole = new SQLTransientConnectionException(
                message, timeout.getSQLState(), timeout.getErrorCode(), timeout.getCause());
        whole.setNextException(timeout.getNextException());
        return whole;
    }

    private @Nullable Connection borrowThroughWorker(Step step, long queuedNanos) throws SQLException {
        Connection connection;
        try {
            connection = workers.borrow(step, () -> borrowInFull(queuedNanos));
        } catch (RejectedExecutionException e) {
            return borrowHere(step, queuedNanos);
        }
        if (connection == null) {
            throw step.expired(askWhyEmpty());
        }
        if (source.getLeakDetectionThreshold() > 0) {
            // A leak report must show the application's stack, not the worker's.
            connection.close();
            return borrowHere(step, queuedNanos);
        }
        return connection;
    }

    /**
     * HikariCP tells why it cannot connect only when a wait ends, and the worker's has not. Null if it may be able to.
     */
    private @Nullable SQLException askWhyEmpty() {
        if (!source.isAllowPoolSuspension()
                && source.getHikariPoolMXBean() instanceof HikariPool pool
                && pool.getTotalConnections() == 0) {
            try {
                pool.getConnection(0).close();
            } catch (SQLException e) {
                failures.note(e);
                return e;
            }
        }
        return null;
    }

    private Connection borrowInFull(long queuedNanos) throws SQLException {
        try {
            return source.getHikariPoolMXBean() instanceof HikariPool pool
                    ? pool.getConnection(ownMillis(queuedNanos))
                    : source.getConnection();
        } catch (SQLTransientConnectionException e) {
            throw queuedNanos == 0 ? e : forWholeWait(e);
        } catch (SQLException e) {
            failures.note(e);
            throw e;
        }
    }

    @Override
    public void giveBack(Connection connection, boolean sound) throws SQLException {
        if (connection.isClosed()) {
            // HikariCP found it broken, and has let go of it.
            return;
        }
        if (sound) {
            connection.close();
            provenAt = System.nanoTime();
        } else {
            source.evictConnection(connection);
        }
    }

    @Override
    public long timeoutNanos() {
        return TimeUnit.MILLISECONDS.toNanos(source.getConnectionTimeout());
    }

    @Override
    public boolean isClosed() {
        return source.isClosed();
    }

    @Override
    public boolean isAutoCommit() {
        return source.isAutoCommit();
    }

    @Override
    public int waiting() {
        HikariPoolMXBean pool = source.getHikariPoolMXBean();
        return pool == null ? 0 : pool.getThreadsAwaitingConnection();
    }

    @Override
    public int active() {
        HikariPoolMXBean pool = source.getHikariPoolMXBean();
        return pool == null ? 0 : pool.getActiveConnections();
    }

    @Override
    public int size() {
        int size = source.getMaximumPoolSize();
        return size > 0 ? size : DEFAULT_SIZE;
    }
}
