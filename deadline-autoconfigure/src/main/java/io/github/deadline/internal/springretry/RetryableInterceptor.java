package io.github.deadline.internal.springretry;

import static java.util.Objects.requireNonNull;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.outbound.RetryScopes;
import io.github.deadline.internal.retry.Retries;
import io.github.deadline.internal.time.Nanos;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationEventPublisherAware;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Runs a blocking method with Spring Framework 7's {@code @Retryable} under the veto. The framework still does the
 * retrying, from a copy of the method's settings whose predicate, the last thing it asks before a delay, asks the veto.
 */
final class RetryableInterceptor implements MethodInterceptor {

    private static final String PACKAGE = "org.springframework.resilience.retry.";

    private final MethodInterceptor stock;
    private final ApplicationEventPublisher events;
    private final Method specOfMethod;
    private final RecordComponent[] components;
    private final Constructor<?> newSpec;
    private final Constructor<?> newInterceptor;

    RetryableInterceptor(MethodInterceptor stock, ApplicationEventPublisher events) {
        this.stock = stock;
        this.events = events;
        this.specOfMethod =
                requireNonNull(ReflectionUtils.findMethod(stock.getClass(), "getRetrySpec", Method.class, Class.class));
        ReflectionUtils.makeAccessible(specOfMethod);
        Class<?> spec = specOfMethod.getReturnType();
        this.components = spec.getRecordComponents();
        this.newSpec = requireNonNull(ClassUtils.getConstructorIfAvailable(
                spec, Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new)));
        this.newInterceptor = requireNonNull(ClassUtils.getConstructorIfAvailable(
                ClassUtils.resolveClassName(PACKAGE + "SimpleRetryInterceptor", null), spec));
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Method method = call.getMethod();
        Retries retries = isReactive(method.getReturnType()) ? null : RetryScopes.begin(ThreadScope.current());
        Object target = call.getThis();
        Object spec = retries == null || target == null ? null : specOfMethod.invoke(stock, method, target.getClass());
        if (retries == null || spec == null) {
            return stock.invoke(call);
        }
        MethodInterceptor vetoing = (MethodInterceptor) newInterceptor.newInstance(withVeto(spec, retries));
        ((ApplicationEventPublisherAware) vetoing).setApplicationEventPublisher(events);
        try (DeadlineScope scope = ThreadScope.open(retries.budget())) {
            return vetoing.invoke(call);
        }
    }

    /** Such a method is called once, and retried for each subscriber, long after this scope has closed. */
    private static boolean isReactive(Class<?> result) {
        return !Future.class.isAssignableFrom(result)
                && ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null;
    }

    @SuppressWarnings("unchecked") // The declared result of forMethod.
    private Object withVeto(Object spec, Retries retries) throws ReflectiveOperationException {
        Map<String, Object> settings = new LinkedHashMap<>();
        for (RecordComponent component : components) {
            settings.put(component.getName(), component.getAccessor().invoke(spec));
        }
        Veto veto = new Veto(retries, settings);
        settings.computeIfPresent(
                "predicate",
                (name, own) -> Results.changing(own, "forMethod", test -> ((Predicate<Throwable>) test).and(veto)));
        return newSpec.newInstance(settings.values().toArray());
    }

    private static final class Veto implements Predicate<Throwable> {

        private final Retries retries;
        private final Map<String, Object> settings;
        private long made;

        Veto(Retries retries, Map<String, Object> settings) {
            this.retries = retries;
            this.settings = settings;
        }

        @Override
        public boolean test(Throwable failure) {
            if (made >= number("maxRetries").longValue()) {
                retries.exhausted();
                return false;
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
