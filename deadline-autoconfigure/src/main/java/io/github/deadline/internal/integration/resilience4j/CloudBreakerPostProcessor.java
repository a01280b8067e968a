package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.task.support.ExecutorServiceAdapter;
import org.springframework.util.ClassUtils;

/**
 * Carries the budget to the threads on which Spring Cloud CircuitBreaker runs its calls. Its factory has setters for
 * them but no getters, and setting new executors would lose the application's own.
 */
public final class CloudBreakerPostProcessor implements BeanPostProcessor {

    public static final String FACTORY =
            "org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory";

    private static final PrivateField EXECUTOR = PrivateField.BREAKER_EXECUTOR;
    private static final PrivateField GROUP_EXECUTORS = PrivateField.BREAKER_GROUP_EXECUTORS;

    private final Class<?> factoryType = ClassUtils.resolveClassName(FACTORY, null);
    private final Switches switches;

    public CloudBreakerPostProcessor(Switches switches) {
        this.switches = switches;
    }

    @Override
    @SuppressWarnings("unchecked") // The field's declared type.
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (!factoryType.isInstance(bean)
                || !switches.admits("resilience4j", name, Coverage.Kind.EXECUTOR)
                || !switches.passes(
                        name,
                        PrivateField.probe(
                                Coverage.Kind.EXECUTOR,
                                Coverage.Level.NOT_COVERED,
                                "its calls run with no deadline",
                                EXECUTOR,
                                GROUP_EXECUTORS))) {
            return bean;
        }

        if (EXECUTOR.read(bean, Object.class) instanceof ExecutorService executor) {
            EXECUTOR.write(bean, carrying(executor));
        }
        if (GROUP_EXECUTORS.read(bean, Object.class) instanceof Function<?, ?> groups) {
            GROUP_EXECUTORS.write(
                    bean, ((Function<String, ExecutorService>) groups).andThen(CloudBreakerPostProcessor::carrying));
        }
        return bean;
    }

    /** The factory only submits tasks, and never shuts an executor down. */
    private static ExecutorService carrying(ExecutorService executor) {
        return new ExecutorServiceAdapter(Deadlines.carrying(executor)::execute);
    }
}
