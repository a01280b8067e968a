package io.github.deadline.internal.integration.resilience4j;

import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The kinds of object that Resilience4j has. They are named, since an application may lack any of their modules. */
enum Decorator {
    TIME_LIMITER("timelimiter.TimeLimiter"),
    RETRY("retry.Retry"),
    BULKHEAD("bulkhead.Bulkhead"),
    THREAD_POOL_BULKHEAD("bulkhead.ThreadPoolBulkhead"),
    RATE_LIMITER("ratelimiter.RateLimiter"),
    CIRCUIT_BREAKER("circuitbreaker.CircuitBreaker");

    /** Both are null if the module is absent. */
    final @Nullable Class<?> type;

    final @Nullable Class<?> registryType;

    Decorator(String name) {
        this.type = load("io.github.resilience4j." + name);
        this.registryType = load("io.github.resilience4j." + name + "Registry");
    }

    /** Its own type or its registry's, or null if {@code bean} is neither. */
    @Nullable
    Class<?> typeOf(Object bean) {
        if (registryType != null && registryType.isInstance(bean)) {
            return registryType;
        }
        return type != null && type.isInstance(bean) ? type : null;
    }

    private static @Nullable Class<?> load(String name) {
        ClassLoader loader = Decorator.class.getClassLoader();
        return ClassUtils.isPresent(name, loader) ? ClassUtils.resolveClassName(name, loader) : null;
    }
}
