package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.Mocks;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.resilience4j.core.Registry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Binds the beans of one Resilience4j module: its registries, and instances that are beans themselves. */
public final class Resilience4jPostProcessor<E> implements BeanPostProcessor, BeanFactoryAware {

    private static final Log logger = LogFactory.getLog(Resilience4jPostProcessor.class);

    private final Class<? extends Registry<E, ?>> registryType;
    private final Class<E> type;
    private final UnaryOperator<E> binder;
    private final Function<Registry<E, ?>, UnaryOperator<E>> entryBinders;
    private @Nullable ConfigurableListableBeanFactory beans;

    private Resilience4jPostProcessor(
            Class<? extends Registry<E, ?>> registryType,
            Class<E> type,
            UnaryOperator<E> binder,
            Function<Registry<E, ?>, UnaryOperator<E>> entryBinders) {
        this.registryType = registryType;
        this.type = type;
        this.binder = binder;
        this.entryBinders = entryBinders;
    }

    /** Leaves the originals in the registry, where health indicators look at their classes. */
    public static <E> Resilience4jPostProcessor<E> wrapping(
            Class<? extends Registry<E, ?>> registryType, Class<E> type, UnaryOperator<E> binder) {
        return new Resilience4jPostProcessor<>(registryType, type, binder, registry -> {
            Map<E, E> bound = new ConcurrentHashMap<>();
            registry.getEventPublisher()
                    .onEntryRemoved(event -> bound.remove(event.getRemovedEntry()))
                    .onEntryReplaced(event -> bound.remove(event.getOldEntry()));
            return entry -> bound.computeIfAbsent(entry, binder);
        });
    }

    /** Replaces each entry at its first use, for a module whose meters read counters that the bound one adds to. */
    public static <E> Resilience4jPostProcessor<E> replacing(
            Class<? extends Registry<E, ?>> registryType,
            Class<E> type,
            UnaryOperator<E> binder,
            Function<E, String> names) {
        Object lock = new Object();
        return new Resilience4jPostProcessor<>(registryType, type, binder, registry -> entry -> {
            String name = names.apply(entry);
            synchronized (lock) {
                E current = registry.find(name).orElse(entry);
                if (current instanceof Bound) {
                    return current;
                }
                E bound = binder.apply(current);
                registry.replace(name, bound);
                return bound;
            }
        });
    }

    /** Whether a bean is declared as a subtype of {@code type}, and so may be injected as what a bound one is not. */
    public static boolean isDeclaredAsSubtype(ConfigurableListableBeanFactory beans, String name, Class<?> type) {
        Class<?> declared = beans.containsBeanDefinition(name)
                ? beans.getMergedBeanDefinition(name).getResolvableType().toClass()
                : type;
        return declared != type && type.isAssignableFrom(declared);
    }

    @Override
    public void setBeanFactory(BeanFactory beans) {
        this.beans = (ConfigurableListableBeanFactory) beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Class<?> kind = registryType.isInstance(bean) ? registryType : type;
        if (bean instanceof Bound || !kind.isInstance(bean) || Mocks.isMock(bean)) {
            return bean;
        }
        if (beans != null && !beans.getBean(Switches.class).admits("resilience4j", name, reportedAs())) {
            return bean;
        }
        if (beans != null && isDeclaredAsSubtype(beans, name, kind)) {
            logger.warn("The bean '" + name + "' ignores deadlines. To bind it, declare it as a " + kind.getName());
            return bean;
        }
        if (registryType.isInstance(bean)) {
            Registry<E, ?> registry = registryType.cast(bean);
            return RegistryView.of(registry, type, entryBinders.apply(registry));
        }
        return binder.apply(type.cast(bean));
    }

    /** By name, since the retry module may be absent. */
    private Coverage.Kind reportedAs() {
        return type.getSimpleName().equals("Retry") ? Coverage.Kind.RETRY : Coverage.Kind.OTHER;
    }
}
