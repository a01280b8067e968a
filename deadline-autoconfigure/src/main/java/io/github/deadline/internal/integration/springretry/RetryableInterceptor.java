package io.github.deadline.internal.integration.springretry;

import static java.util.Objects.requireNonNull;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.time.Nanos;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationEventPublisherAware;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Runs a method with Spring Framework 7's {@code @Retryable} under the veto. The framework still does the
 * retrying, from a copy of the method's settings whose predicate, the last thing it asks before a delay, asks the veto.
 */
final class RetryableInterceptor implements MethodInterceptor {

    private static final String PACKAGE = "org.springframework.resilience.retry.";

    private static final List<String> SETTINGS =
            List.of("predicate", "maxRetries", "delay", "jitter", "multiplier", "maxDelay");

    private final MethodInterceptor stock;
    private final ApplicationEventPublisher events;
    private final RetryScopes scopes;
    private final Method specOfMethod;
    private final RecordComponent[] components;
    private final Constructor<?> newSpec;
    private final Constructor<?> newInterceptor;

    /** Throws if the framework lacks anything that a retry will need. */
    RetryableInterceptor(MethodInterceptor stock, ApplicationEventPublisher events, RetryScopes scopes) {
        this.stock = stock;
        this.events = events;
        this.scopes = scopes;
        this.specOfMethod = (Method) requireNonNull(PrivateField.RETRYABLE_SPEC.in(stock.getClass()));
        Class<?> spec = specOfMethod.getReturnType();
        this.components = spec.getRecordComponents();
        Assert.state(
                Arrays.stream(components).map(RecordComponent::getName).toList().containsAll(SETTINGS),
                "A setting is missing");
        this.newSpec = requireNonNull(ClassUtils.getConstructorIfAvailable(
                spec, Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new)));
        this.newInterceptor = requireNonNull(ClassUtils.getConstructorIfAvailable(
                ClassUtils.resolveClassName(PACKAGE + "SimpleRetryInterceptor", null), spec));
        Assert.isAssignable(ApplicationEventPublisherAware.class, newInterceptor.getDeclaringClass());
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object target = call.getThis();
        Object spec = target == null ? null : specOfMethod.invoke(stock, call.getMethod(), target.getClass());
        if (spec == null) {
            return stock.invoke(call);
        }
        Class<?> result = call.getMethod().getReturnType();
        ReactiveAdapter reactive = Future.class.isAssignableFrom(result)
                ? null
                : ReactiveAdapterRegistry.getSharedInstance().getAdapter(result);
        if (reactive != null) {
            return ReactiveRetries.invoke(call, reactive, stock, scopes, retries -> vetoing(spec, retries));
        }
        Retries retries = scopes.begin();
        if (retries == null) {
            return stock.invoke(call);
        }
        try (DeadlineScope scope = retries.enter()) {
            return vetoing(spec, retries).invoke(call);
        }
    }

    private MethodInterceptor vetoing(Object spec, Retries retries) {
        Object vetoing = BeanUtils.instantiateClass(newInterceptor, withVeto(spec, retries));
        ((ApplicationEventPublisherAware) vetoing).setApplicationEventPublisher(events);
        return (MethodInterceptor) vetoing;
    }

    private Object withVeto(Object spec, Retries retries) {
        Map<String, Object> settings = new LinkedHashMap<>();
        for (RecordComponent component : components) {
            settings.put(component.getName(), ReflectionUtils.invokeMethod(component.getAccessor(), spec));
        }
        settings.computeIfPresent("predicate", (name, own) -> asking(own, new Veto(retries, settings)));
        return BeanUtils.instantiateClass(newSpec, settings.values().toArray());
    }

    /** A blocking retry asks its predicate in the first way, and a reactive one in the second. */
    @SuppressWarnings("unchecked") // The declared result of forMethod.
    private static Object asking(Object predicate, Veto veto) {
        return Results.changing(
                predicate,
                Map.of(
                        "forMethod", test -> ((Predicate<Throwable>) test).and(failure -> veto.permits()),
                        "shouldRetry", wanted -> (boolean) wanted && veto.permits()));
    }

    private static final class Veto {

        private final Retries retries;
        private final Map<String, Object> settings;
        private long made;

        Veto(Retries retries, Map<String, Object> settings) {
            this.retries = retries;
            this.settings = settings;
        }

        boolean permits() {
            if (made >= number("maxRetries").longValue()) {
                retries.exhausted();
                // The framework stops by itself, in its own way.
                return true;
            }
            // The jitter is drawn later, and grows with the delay, so allow for the most.
            double growth = Math.pow(number("multiplier").doubleValue(), (double) made++);
            return retries.permit(Math.min((long) ((nanos("delay") + nanos("jitter")) * growth), nanos("maxDelay")));
        }

        private Number number(String name) {
            return (Number) requireNonNull(settings.get(name));
        }

        private long nanos(String name) {
            return Nanos.of((Duration) settings.get(name));
        }
    }
}
