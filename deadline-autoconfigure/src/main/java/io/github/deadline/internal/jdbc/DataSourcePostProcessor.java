package io.github.deadline.internal.jdbc;

import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Wraps each data source bean. */
public final class DataSourcePostProcessor implements BeanPostProcessor, Ordered {

    private final Supplier<DataSourceWrapper> wrapper;

    public DataSourcePostProcessor(Supplier<DataSourceWrapper> wrapper) {
        this.wrapper = wrapper;
    }

    /** Before other decorators, so that it sees the pool itself. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE + 100;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A scoped proxy's target comes here itself, each time that it is made.
        if (!(bean instanceof DataSource source) || bean instanceof ScopedObject) {
            return bean;
        }
        return wrapper.get()
                .wrap(
                        ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name,
                        source);
    }
}
