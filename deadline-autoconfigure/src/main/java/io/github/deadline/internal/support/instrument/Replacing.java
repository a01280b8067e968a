package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.Coverage;
import java.util.function.Function;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Replaces the beans of one type. {@code replacement} may return a bean as it is. */
public record Replacing<T>(String integration, Switches switches, Class<T> type, Function<T, Object> replacement)
        implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        return type.isInstance(bean)
                        && !UntouchableBeans.include(bean)
                        && switches.admits(integration, beanName, Coverage.Kind.RETRY)
                ? replacement.apply(type.cast(bean))
                : bean;
    }
}
