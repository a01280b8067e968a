package io.github.deadline.internal.integration.jdbc;

import java.util.Arrays;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.DataSourceProxy;
import org.jspecify.annotations.Nullable;

/** Tomcat's own pool, tomcat-jdbc. */
final class TomcatAdapter extends WorkerPoolAdapter {

    private final DataSourceProxy pool;

    private TomcatAdapter(DataSourceProxy pool) {
        super((DataSource) pool);
        this.pool = pool;
    }

    /** Null for another pool, for one with no limit, and for one that runs the application's code in a borrow. */
    static @Nullable PoolAdapter of(DataSource source) {
        return source instanceof DataSourceProxy pool
                        && pool.getMaxActive() > 0
                        && DataSources.borrowsAs(source, DataSourceProxy.class)
                        && pool.getValidator() == null
                        && Arrays.stream(pool.getJdbcInterceptorsAsArray())
                                .allMatch(hook -> hook.getClassName().startsWith("org.apache.tomcat.")
                                        || !hook.getClassName().contains("."))
                ? new TomcatAdapter(pool)
                : null;
    }

    @Override
    int idle() {
        return isStarted() ? pool.getIdle() : 0;
    }

    @Override
    public int active() {
        return isStarted() ? pool.getActive() : 0;
    }

    @Override
    public int waiting() {
        return isStarted() ? pool.getWaitCount() : 0;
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
        // It starts again at the next borrow.
        return false;
    }

    @Override
    public boolean isAutoCommit() {
        return !Boolean.FALSE.equals(pool.isDefaultAutoCommit());
    }

    /** Any other figure would start it. */
    private boolean isStarted() {
        return pool.getPoolSize() > 0;
    }
}
