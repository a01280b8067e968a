package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.BudgetRuntime;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * One of the starter's beans, for a post-processor that must not have it made early. A client's call can need it on
 * any thread. Early in start-up, as when filters are made, the starting thread holds the lock on all singletons, and
 * may be waiting for that very call. Other threads then go without the bean.
 */
public final class LateBean<T> {

    private final BeanFactory beans;
    private final Class<T> type;
    private final Thread starting = Thread.currentThread();
    private volatile @Nullable T bean;

    public LateBean(BeanFactory beans, Class<T> type) {
        this.beans = beans;
        this.type = type;
    }

    /** The application's runtime, or the JVM's while that is out of reach. */
    public static Supplier<BudgetRuntime> runtimeIn(BeanFactory beans) {
        LateBean<BudgetRuntime> runtime = new LateBean<>(beans, BudgetRuntime.class);
        return () -> runtime.orElseGet(BudgetRuntime::installed);
    }

    public @Nullable T find() {
        T found = bean;
        if (found == null && (Thread.currentThread().equals(starting) || !isEarly())) {
            found = beans.getBean(type);
            bean = found;
        }
        return found;
    }

    public T orElseGet(Supplier<T> standIn) {
        T found = find();
        return found != null ? found : standIn.get();
    }

    private boolean isEarly() {
        return beans instanceof ConfigurableListableBeanFactory factory && !factory.isConfigurationFrozen();
    }
}
