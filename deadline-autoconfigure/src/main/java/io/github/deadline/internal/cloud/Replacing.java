package io.github.deadline.internal.cloud;

import io.github.deadline.internal.instrument.Mocks;
import java.util.function.Function;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Replaces the beans of one type. {@code replacement} may return a bean as it is. */
public record Replacing<T>(Class<T> type, Function<T, Object> replacement) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        return type.isInstance(bean) && !Mocks.isMock(bean) ? replacement.apply(type.cast(bean)) : bean;
    }
}
