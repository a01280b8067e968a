package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.support.instrument.OptionalClasses;
import org.jspecify.annotations.Nullable;

/** The kinds of object that Resilience4j has. They are named, since an application may lack any of their modules. */
@SuppressWarnings("ImmutableEnumChecker") // A class is immutable.
enum Decorator {
    TIME_LIMITER(
            "io.github.resilience4j.timelimiter.TimeLimiter", "io.github.resilience4j.timelimiter.TimeLimiterRegistry"),
    RETRY("io.github.resilience4j.retry.Retry", "io.github.resilience4j.retry.RetryRegistry"),
    BULKHEAD("io.github.resilience4j.bulkhead.Bulkhead", "io.github.resilience4j.bulkhead.BulkheadRegistry"),
    THREAD_POOL_BULKHEAD(
            "io.github.resilience4j.bulkhead.ThreadPoolBulkhead",
            "io.github.resilience4j.bulkhead.ThreadPoolBulkheadRegistry"),
    RATE_LIMITER(
            "io.github.resilience4j.ratelimiter.RateLimiter", "io.github.resilience4j.ratelimiter.RateLimiterRegistry"),
    CIRCUIT_BREAKER(
            "io.github.resilience4j.circuitbreaker.CircuitBreaker",
            "io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry");

    /** Both are null if the module is absent. */
    final @Nullable Class<?> type;

    final @Nullable Class<?> registryType;

    Decorator(String type, String registryType) {
        this.type = OptionalClasses.find(type);
        this.registryType = OptionalClasses.find(registryType);
    }

    /** Its own type or its registry's, or null if {@code bean} is neither. */
    @Nullable
    Class<?> typeOf(Object bean) {
        if (registryType != null && registryType.isInstance(bean)) {
            return registryType;
        }
        return type != null && type.isInstance(bean) ? type : null;
    }
}
