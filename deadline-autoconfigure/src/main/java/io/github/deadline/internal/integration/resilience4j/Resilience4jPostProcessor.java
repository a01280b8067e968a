package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.resilience4j.core.Registry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Binds Resilience4j's beans. What binds a module is loaded with that module's first bean. */
public final class Resilience4jPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {

    private static final String NAME = "resilience4j";
    private static final Decorator[] DECORATORS = Decorator.values();
    private static final Log logger = LogFactory.getLog(Resilience4jPostProcessor.class);

    private final ConfigurableListableBeanFactory beans;
    private final Switches switches;
    private final RetryScopes scopes;
    private final Map<Decorator, Binding<?>> bindings = new ConcurrentHashMap<>();

    Resilience4jPostProcessor(ConfigurableListableBeanFactory beans, Switches switches, RetryScopes scopes) {
        this.beans = beans;
        this.switches = switches;
        this.scopes = scopes;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        for (Decorator decorator : DECORATORS) {
            Class<?> type = decorator.typeOf(bean);
            if (type != null) {
                return bean instanceof Bound || UntouchableBeans.include(bean)
                        ? bean
                        : bind(decorator, type, bean, name);
            }
        }
        return bean;
    }

    private Object bind(Decorator decorator, Class<?> type, Object bean, String name) {
        if (!switches.admits(NAME, name, decorator == Decorator.RETRY ? Coverage.Kind.RETRY : Coverage.Kind.OTHER)) {
            return bean;
        }
        if (isDeclaredAsSubtype(name, type)) {
            logger.warn("The bean '" + name + "' ignores deadlines. To bind it, declare it as a " + type.getName());
            return bean;
        }
        Binding<?> binding = bindings.computeIfAbsent(decorator, key -> Binding.of(key, scopes, beans));
        return Registry.class.isAssignableFrom(type) ? binding.bindRegistry(bean) : binding.bindInstance(bean);
    }

    /** Reports on the retries, also on those that are lazy. */
    @Override
    public void afterSingletonsInstantiated() {
        for (Class<?> type : new Class<?>[] {Decorator.RETRY.registryType, Decorator.RETRY.type}) {
            if (type != null) {
                for (String name : beans.getBeanNamesForType(type, true, false)) {
                    switches.expect(NAME, name, coverage(name, type));
                }
            }
        }
    }

    private Coverage coverage(String name, Class<?> type) {
        return isDeclaredAsSubtype(name, type)
                ? Coverage.notCovered(
                        Coverage.Kind.RETRY,
                        "It is declared by its class, so a bound one cannot take its place",
                        "Declare it as a " + type.getSimpleName())
                : Coverage.enforced(Coverage.Kind.RETRY);
    }

    /** Whether a bean is declared as a subtype of {@code type}, and so may be injected as what a bound one is not. */
    private boolean isDeclaredAsSubtype(String name, Class<?> type) {
        Class<?> declared = beans.containsBeanDefinition(name)
                ? beans.getMergedBeanDefinition(name).getResolvableType().toClass()
                : type;
        return declared != type && type.isAssignableFrom(declared);
    }
}
