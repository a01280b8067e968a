package io.github.deadline.internal.support.instrument;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * The application context, as a bean that has a name. A post-processor's factory method must name each parameter as its
 * bean is named, or Spring searches by type. That search makes the application's {@code FactoryBean}s and all that they
 * need, too early for them to get their transactions or other advice.
 */
public final class ContextHandle implements ApplicationContextAware {

    private @Nullable ConfigurableApplicationContext context;

    @Override
    public void setApplicationContext(ApplicationContext context) {
        this.context = (ConfigurableApplicationContext) context;
    }

    public ConfigurableListableBeanFactory beans() {
        return Objects.requireNonNull(context).getBeanFactory();
    }

    public ApplicationEventPublisher events() {
        return Objects.requireNonNull(context);
    }
}
