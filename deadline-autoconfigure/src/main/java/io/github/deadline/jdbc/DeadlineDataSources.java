package io.github.deadline.jdbc;

import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.integration.jdbc.DataSourcePostProcessor;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.util.Assert;

/** For a pool that is no bean, such as a tenant's behind a routing data source. Beans need no call. */
public final class DeadlineDataSources {

    private DeadlineDataSources() {}

    /**
     * Returns a data source whose waits and statements end with the budget. Use it in place of {@code pool}, which
     * remains yours to close. With the starter switched off, or for a pool that is already covered, it is {@code pool}.
     *
     * @param name what meters and endpoints call the pool
     */
    public static DataSource wrap(String name, DataSource pool) {
        Assert.hasText(name, "A pool needs a name");
        Objects.requireNonNull(pool, "pool");
        DataSourcePostProcessor pools = Application.current(DataSourcePostProcessor.class);
        return pools == null ? pool : pools.wrap(name, pool);
    }
}
