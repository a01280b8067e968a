package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.PoolStandIn;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.Wrapped;
import java.util.Arrays;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Wraps each connection factory bean that has a pool, and reports the others, through which writes go unseen. */
public final class ConnectionFactoryPostProcessor implements BeanPostProcessor, Ordered {

    private final Providers providers;
    private final Switches switches;

    ConnectionFactoryPostProcessor(Providers providers, Switches switches) {
        this.providers = providers;
        this.switches = switches;
    }

    /** Asked only once there is a pool, since it needs beans that a post-processor would make too early. */
    @FunctionalInterface
    interface Providers {
        ConnectionProvider of(String name, ConnectionPool pool, Driver driver);
    }

    /** Marks the advice by which a factory that is covered already is known. */
    private interface Covering extends MethodInterceptor {}

    /** Before other decorators, so that it sees the pool itself. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE + 100;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {

        if (!(bean instanceof ConnectionFactory factory) || UntouchableBeans.include(bean)) {
            return bean;
        }
        String name = Switches.shown(beanName);
        if (!switches.admits("r2dbc", name, Coverage.Kind.POOL)) {
            return bean;
        }
        ConnectionPool pool = null;
        for (Object layer = bean; pool == null && layer instanceof Wrapped<?> wrapper; layer = wrapper.unwrap()) {
            if (isCovered(layer)) {
                return bean;
            }
            pool = layer instanceof ConnectionPool found ? found : null;
        }
        if (pool == null) {
            return leave(
                    bean, name, "It shows no pool", "Use an r2dbc-pool ConnectionPool, as Spring Boot does by default");
        }
        Driver driver = Driver.named(pool.getMetadata().getName());
        if (driver == null) {
            return leave(
                    bean,
                    name,
                    "Its driver is not PostgreSQL's or MariaDB's",
                    "Give its statements a timeout of their own");
        }
        return BeanProxies.canReplace(bean)
                ? cover(factory, name, pool, driver)
                : leave(bean, name, "Its class cannot be subclassed", "Make its ConnectionPool a bean");
    }

    private Object cover(ConnectionFactory factory, String name, ConnectionPool pool, Driver driver) {
        ConnectionProvider provider = providers.of(name, pool, driver);
        switches.report(name, Coverage.enforced(Coverage.Kind.POOL));
        switches.reportSeen("R2DBC");
        Covering advice = call -> switch (call.getMethod().getName()) {
            case "create" -> call.getArguments().length == 0 ? provider.acquire(factory.create()) : call.proceed();
            case "getWrappedObject" -> PoolStandIn.keyOf(factory);
            default -> call.proceed();
        };
        return BeanProxies.of(factory, advice, PoolStandIn.class);
    }

    private Object leave(Object bean, String name, String reason, String fix) {
        switches.report(name, Coverage.notCovered(Coverage.Kind.POOL, reason, fix));
        return bean;
    }

    private static boolean isCovered(Object factory) {
        return factory instanceof Advised proxy
                && Arrays.stream(proxy.getAdvisors()).anyMatch(advisor -> advisor.getAdvice() instanceof Covering);
    }
}
