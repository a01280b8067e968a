package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import java.util.function.Supplier;
import javax.sql.DataSource;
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

        if (!(bean instanceof DataSource source) || UntouchableBeans.include(bean)) {
            return bean;
        }
        return admits(name) ? wrapper.get().wrapBean(Switches.shown(name), source) : bean;
    }

    private boolean admits(String name) {
        return switches.admits("jdbc", name, Coverage.Kind.POOL);
    }
}
