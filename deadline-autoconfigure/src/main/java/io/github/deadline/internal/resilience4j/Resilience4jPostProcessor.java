package io.github.deadline.internal.resilience4j;

import io.github.resilience4j.core.Registry;
import java.util.function.UnaryOperator;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Binds the beans of one Resilience4j module: its registries, and instances that are beans themselves. */
public final class Resilience4jPostProcessor<E> implements BeanPostProcessor {

    private final Class<? extends Registry<E, ?>> registryType;
    private final Class<E> type;
    private final UnaryOperator<E> binder;

    public Resilience4jPostProcessor(
            Class<? extends Registry<E, ?>> registryType, Class<E> type, UnaryOperator<E> binder) {
        this.registryType = registryType;
        this.type = type;
        this.binder = binder;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Bound) {
            return bean;
        }
        if (registryType.isInstance(bean)) {
            return RegistryView.of(registryType.cast(bean), type, binder);
        }
        return type.isInstance(bean) ? binder.apply(type.cast(bean)) : bean;
    }
}
