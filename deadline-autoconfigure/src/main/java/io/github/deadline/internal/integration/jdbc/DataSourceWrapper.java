package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.PoolStandIn;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.core.InfrastructureProxy;

/** Puts data sources under one application's runtime, and reports how far each is covered. */
public final class DataSourceWrapper {

    private static final String WRAP_IT = "Make each pool a bean, or pass it through DeadlineDataSources.wrap";

    private final BudgetRuntime runtime;
    private final @Nullable Admission admission;

    public DataSourceWrapper(BudgetRuntime runtime, @Nullable Admission admission) {
        this.runtime = runtime;
        this.admission = admission;
    }

    /** As {@link #wrap}, for a source that may be injected by its class, and must then keep it. */
    DataSource wrapBean(String name, DataSource source) {
        if (!BeanProxies.canReplace(source) && !DataSources.isBounded(source)) {
            leave(
                    name,
                    source.getClass().getName() + " cannot be subclassed",
                    "Pass it through DeadlineDataSources.wrap");
            return source;
        }
        return wrap(name, source);
    }

    /** A stand-in, of the same class where that can be subclassed. */
    public DataSource wrap(String name, DataSource source) {
        if (DataSources.isBounded(source)) {
            return withPoolsKey(source);
        }
        if (DataSources.isSpringAdapter(source)) {
            leave(name, "It hands out connections from a source that the starter has not seen", WRAP_IT);
            return withPoolsKey(source);
        }
        PoolAdapter pool = DataSources.poolOf(source);
        if (pool != null) {
            runtime.report(name, Coverage.enforced(Coverage.Kind.POOL));
        } else {
            Coverage partial = Coverage.partial(
                    Coverage.Kind.POOL,
                    "Statements end with the budget, but the wait for a connection does not",
                    "Use HikariCP, or give this pool a short wait of its own");
            runtime.report(name, partial);
        }
        ConnectionProvider lender = pool == null ? null : new ConnectionProvider(name, pool, runtime, admission);
        PoolIdentity identity = new PoolIdentity(source);
        Object proxy = BeanProxies.of(source, new DataSourceInterceptor(lender, identity, runtime), PoolStandIn.class);
        identity.showFieldsOn(proxy);
        return (DataSource) proxy;
    }

    /** A decorator that shares its pool's transactions would name the pool's proxy, which in turn names the pool. */
    private static DataSource withPoolsKey(DataSource source) {
        if (!(source instanceof InfrastructureProxy)
                || source instanceof PoolStandIn
                || !BeanProxies.canReplace(source)) {
            return source;
        }
        MethodInterceptor keying = call ->
                call.getMethod().getName().equals("getWrappedObject") ? PoolStandIn.keyOf(source) : call.proceed();
        return (DataSource) BeanProxies.of(source, keying);
    }

    private void leave(String name, String reason, String fix) {
        runtime.report(name, Coverage.notCovered(Coverage.Kind.POOL, reason, fix));
    }
}
