package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.time.Nanos;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.jspecify.annotations.Nullable;

/** Apache Commons DBCP 2. Its settings are read from the started pool, since their getters wait while it starts. */
final class DbcpAdapter extends WorkerPoolAdapter {

    private final BasicDataSource pool;
    private final int initialSize;

    private DbcpAdapter(BasicDataSource pool) {
        super(pool);
        this.pool = pool;
        this.initialSize = pool.getMaxTotal();
    }

    /** Null for another pool, for one with no limit, and for a subclass with a {@code getConnection} of its own. */
    static @Nullable PoolAdapter of(DataSource source) {
        return source instanceof BasicDataSource pool
                        && pool.getMaxTotal() > 0
                        && DataSources.borrowsAs(source, BasicDataSource.class)
                ? new DbcpAdapter(pool)
                : null;
    }

    @Override
    int idle() {
        return pool.getNumIdle();
    }

    @Override
    public int active() {
        return pool.getNumActive();
    }

    @Override
    public int waiting() {
        GenericObjectPool<?> started = pool.getConnectionPool();
        return started == null ? 0 : started.getNumWaiters();
    }

    @Override
    public int size() {
        GenericObjectPool<?> started = pool.getConnectionPool();
        return started == null || started.getMaxTotal() <= 0 ? initialSize : started.getMaxTotal();
    }

    @Override
    public long timeoutNanos() {
        GenericObjectPool<?> started = pool.getConnectionPool();
        return started == null
                ? Nanos.UNLIMITED
                : limitOf(started.getMaxWaitDuration().toMillis());
    }

    @Override
    public boolean isClosed() {
        GenericObjectPool<?> started = pool.getConnectionPool();
        return started != null && started.isClosed();
    }

    @Override
    public boolean isAutoCommit() {
        return !Boolean.FALSE.equals(pool.getDefaultAutoCommit());
    }
}
