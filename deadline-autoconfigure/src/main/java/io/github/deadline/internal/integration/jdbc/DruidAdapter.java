package io.github.deadline.internal.integration.jdbc;

import com.alibaba.druid.pool.DruidDataSource;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Alibaba's Druid. */
final class DruidAdapter extends WorkerPoolAdapter {

    private final DruidDataSource pool;

    private DruidAdapter(DruidDataSource pool) {
        super(pool);
        this.pool = pool;
    }

    /** Null for another pool, for one with no limit, and for one that runs the application's code in a borrow. */
    static @Nullable PoolAdapter of(DataSource source) {
        return source instanceof DruidDataSource pool
                        && pool.getMaxActive() > 0
                        && DataSources.borrowsAs(source, DruidDataSource.class)
                        && pool.getFilterClassNames().stream()
                                .allMatch(filter -> filter.startsWith("com.alibaba.druid."))
                ? new DruidAdapter(pool)
                : null;
    }

    @Override
    int idle() {
        // Its figures take the lock that it holds while it starts.
        return pool.isInited() ? pool.getPoolingCount() : 0;
    }

    @Override
    public int active() {
        return pool.isInited() ? pool.getActiveCount() : 0;
    }

    @Override
    public int waiting() {
        return pool.getNotEmptyWaitThreadCount();
    }

    @Override
    public int size() {
        return pool.getMaxActive();
    }

    @Override
    public long timeoutNanos() {
        return limitOf(pool.getMaxWait());
    }

    @Override
    public boolean isClosed() {
        return pool.isClosed();
    }

    @Override
    public boolean isAutoCommit() {
        return pool.isDefaultAutoCommit();
    }
}
