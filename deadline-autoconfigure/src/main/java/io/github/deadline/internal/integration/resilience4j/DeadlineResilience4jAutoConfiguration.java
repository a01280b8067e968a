package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.resilience4j.reactor.timelimiter.TimeLimiterOperator;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterAspectExt;
import org.aspectj.lang.ProceedingJoinPoint;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Mono;

/** Binds each Resilience4j module that the application has. It names no type of the Boot 3 or Boot 4 starter. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "io.github.resilience4j.core.Registry")
public final class DeadlineResilience4jAutoConfiguration {

    @Bean
    static Resilience4jPostProcessor deadlineResilience4jPostProcessor(
            ContextHandle deadlineContextHandle, Switches deadlineSwitches, Application deadlineParts) {
        return new Resilience4jPostProcessor(
                deadlineContextHandle.beans(), deadlineSwitches, new RetryScopes(deadlineParts));
    }

    @Bean
    @ConditionalOnClass(
            name = {
                "io.github.resilience4j.retry.Retry",
                "io.github.resilience4j.bulkhead.Bulkhead",
                "io.github.resilience4j.circuitbreaker.CircuitBreaker"
            })
    Guard.Factory deadlineDependencyGuards() {
        return DependencyGuard::new;
    }

    @Bean
    @ConditionalOnClass(name = CloudBreakerPostProcessor.FACTORY)
    static CloudBreakerPostProcessor deadlineCloudBreakerPostProcessor(Switches deadlineSwitches) {
        return new CloudBreakerPostProcessor(deadlineSwitches);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(value = Mono.class, name = ReactiveCloudFallbacks.FACTORY)
    static class ReactiveCloudBreakers {

        @Bean
        static ReactiveCloudFallbacks deadlineReactiveCloudFallbacks(Switches deadlineSwitches) {
            return new ReactiveCloudFallbacks(deadlineSwitches);
        }
    }

    /** Each has its own condition, since Spring Cloud's starters leave the bulkhead module out. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({TimeLimiterAspectExt.class, TimeLimiterOperator.class, Mono.class, ProceedingJoinPoint.class})
    static class ReactiveAnnotations {

        @Bean
        @ConditionalOnClass(name = "io.github.resilience4j.timelimiter.TimeLimiter")
        ReactorAspect.@Nullable ForTimeLimiter deadlineReactorTimeLimiterAspect(Switches switches) {
            return switches.isEnabled("resilience4j") ? new ReactorAspect.ForTimeLimiter() : null;
        }

        @Bean
        @ConditionalOnClass(name = "io.github.resilience4j.retry.Retry")
        ReactorAspect.@Nullable ForRetry deadlineReactorRetryAspect(Switches switches) {
            return switches.isEnabled("resilience4j") ? new ReactorAspect.ForRetry() : null;
        }

        @Bean
        @ConditionalOnClass(name = "io.github.resilience4j.bulkhead.Bulkhead")
        ReactorAspect.@Nullable ForBulkhead deadlineReactorBulkheadAspect(Switches switches) {
            return switches.isEnabled("resilience4j") ? new ReactorAspect.ForBulkhead() : null;
        }

        @Bean
        @ConditionalOnClass(name = "io.github.resilience4j.ratelimiter.RateLimiter")
        ReactorAspect.@Nullable ForRateLimiter deadlineReactorRateLimiterAspect(Switches switches) {
            return switches.isEnabled("resilience4j") ? new ReactorAspect.ForRateLimiter() : null;
        }

        @Bean
        @ConditionalOnClass(name = "io.github.resilience4j.circuitbreaker.CircuitBreaker")
        ReactorAspect.@Nullable ForCircuitBreaker deadlineReactorCircuitBreakerAspect(Switches switches) {
            return switches.isEnabled("resilience4j") ? new ReactorAspect.ForCircuitBreaker() : null;
        }
    }
}
