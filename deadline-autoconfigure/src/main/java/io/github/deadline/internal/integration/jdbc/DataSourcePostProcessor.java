package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.Mocks;
import io.github.deadline.internal.support.instrument.Switches;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Wraps each data source bean. It also serves the public call, being there before any bean that could make it. */
public final class DataSourcePostProcessor implements BeanPostProcessor, Ordered {

    private final Supplier<DataSourceWrapper> wrapper;
    private final Switches switches;

    public DataSourcePostProcessor(Supplier<DataSourceWrapper> wrapper, Switches switches) {
        this.switches = switches;
        this.wrapper = wrapper;
    }

    /** Wraps a source that is no bean. */
    public DataSource wrap(String name, DataSource source) {
        return admits(name) ? wrapper.get().wrap(name, source) : source;
    }

    /** Before other decorators, so that it sees the pool itself. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE + 100;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A scoped proxy's target comes here itself, each time that it is made.
        if (!(bean instanceof DataSource source) || bean instanceof ScopedObject || Mocks.isMock(bean)) {
            return bean;
        }
        String shown = ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name;
        return admits(shown) ? wrapper.get().wrapBean(shown, source) : bean;
    }

    private boolean admits(String name) {
        return switches.admits("jdbc", name, Coverage.Kind.POOL);
    }
}
