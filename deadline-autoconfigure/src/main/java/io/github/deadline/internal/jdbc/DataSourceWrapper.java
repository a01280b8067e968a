package io.github.deadline.internal.jdbc;

import io.github.deadline.internal.admission.Admission;
import io.github.deadline.internal.budget.BudgetRuntime;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;

/** Puts data sources under one application's runtime. */
public final class DataSourceWrapper {

    private final BudgetRuntime runtime;
    private final @Nullable Admission admission;

    public DataSourceWrapper(BudgetRuntime runtime, @Nullable Admission admission) {
        this.runtime = runtime;
        this.admission = admission;
    }

    /** A stand-in of the same class. */
    public DataSource wrap(String name, DataSource source) {
        Pool pool = source instanceof BoundedDataSource ? null : HikariAdapter.of(source);
        if (pool == null) {
            return source;
        }
        ProxyFactory factory = new ProxyFactory(source);
        factory.setProxyTargetClass(true);
        factory.addInterface(BoundedDataSource.class);
        factory.addAdvice(new DataSourceInterceptor(new Lender(name, pool, runtime, admission)));
        return (DataSource) factory.getProxy();
    }
}
