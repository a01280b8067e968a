package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.support.instrument.LateBean;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.ThreadPoolBulkhead;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.core.Registry;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.beans.factory.BeanFactory;

/** Binds one kind of Resilience4j's objects: its registries, and instances that are beans themselves. */
final class Binding<E> {

    private final Class<E> type;
    private final UnaryOperator<E> binder;
    private final Function<Registry<E, ?>, UnaryOperator<E>> entryBinders;

    private Binding(Class<E> type, UnaryOperator<E> binder, Function<Registry<E, ?>, UnaryOperator<E>> entryBinders) {
        this.type = type;
        this.binder = binder;
        this.entryBinders = entryBinders;
    }

    /** Any module may be absent, so each has a class that is loaded only when it is asked for. */
    static Binding<?> of(Decorator decorator, RetryScopes scopes, BeanFactory beans) {
        return switch (decorator) {
            case TIME_LIMITER -> TimeLimiters.binding();
            case RETRY -> Retries.binding(scopes);
            case BULKHEAD -> Bulkheads.binding();
            case THREAD_POOL_BULKHEAD -> Bulkheads.threadPoolBinding();
            case RATE_LIMITER -> RateLimiters.binding();
            case CIRCUIT_BREAKER -> CircuitBreakers.binding(beans);
        };
    }

    Object bindInstance(Object bean) {
        return binder.apply(type.cast(bean));
    }

    @SuppressWarnings("unchecked") // Each kind's registry holds that kind.
    Object bindRegistry(Object bean) {
        Registry<E, ?> registry = (Registry<E, ?>) bean;
        return RegistryView.of(registry, type, entryBinders.apply(registry));
    }

    /** Leaves the originals in the registry, where health indicators look at their classes. */
    private static <E> Binding<E> wrapping(Class<E> type, UnaryOperator<E> binder) {
        return new Binding<>(type, binder, registry -> {
            Map<E, E> bound = new ConcurrentHashMap<>();
            registry.getEventPublisher()
                    .onEntryRemoved(event -> bound.remove(event.getRemovedEntry()))
                    .onEntryReplaced(event -> bound.remove(event.getOldEntry()));
            return entry -> bound.computeIfAbsent(entry, binder);
        });
    }

    /** Replaces each entry at its first use, for a module whose meters read counters that the bound one adds to. */
    private static <E> Binding<E> replacing(Class<E> type, UnaryOperator<E> binder, Function<E, String> names) {
        Object lock = new Object();
        return new Binding<>(type, binder, registry -> entry -> {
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

    private static final class TimeLimiters {

        static Binding<TimeLimiter> binding() {
            return wrapping(TimeLimiter.class, BoundedTimeLimiter::new);
        }
    }

    private static final class Retries {

        static Binding<Retry> binding(RetryScopes scopes) {
            return replacing(Retry.class, retry -> new BoundedRetry(retry, scopes), Retry::getName);
        }
    }

    private static final class Bulkheads {

        static Binding<Bulkhead> binding() {
            return wrapping(Bulkhead.class, BoundedBulkhead::new);
        }

        static Binding<ThreadPoolBulkhead> threadPoolBinding() {
            return wrapping(ThreadPoolBulkhead.class, BoundedThreadPoolBulkhead::new);
        }
    }

    private static final class RateLimiters {

        static Binding<RateLimiter> binding() {
            return wrapping(RateLimiter.class, BoundedRateLimiter::new);
        }
    }

    private static final class CircuitBreakers {

        static Binding<CircuitBreaker> binding(BeanFactory beans) {
            Supplier<BudgetRuntime> runtime = LateBean.runtimeIn(beans);
            return wrapping(CircuitBreaker.class, breaker -> new FairCircuitBreaker(breaker, runtime));
        }
    }
}
