package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.bulkhead.ThreadPoolBulkhead;
import io.github.resilience4j.bulkhead.ThreadPoolBulkheadRegistry;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.reactor.timelimiter.TimeLimiterOperator;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterAspectExt;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import java.util.List;
import java.util.function.Supplier;
import org.aspectj.lang.ProceedingJoinPoint;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Mono;

/** Binds each Resilience4j module that the application has. It names no type of the Boot 3 or Boot 4 starter. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "io.github.resilience4j.core.Registry")
public final class DeadlineResilience4jAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(TimeLimiter.class)
    static class TimeLimiters {

        @Bean
        static Resilience4jPostProcessor<TimeLimiter> deadlineTimeLimiterPostProcessor() {
            return Resilience4jPostProcessor.wrapping(
                    TimeLimiterRegistry.class, TimeLimiter.class, BoundedTimeLimiter::new);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Retry.class)
    static class Retries {

        @Bean
        static Resilience4jPostProcessor<Retry> deadlineRetryPostProcessor(Application application) {
            RetryScopes scopes = new RetryScopes(application);
            return Resilience4jPostProcessor.replacing(
                    RetryRegistry.class, Retry.class, retry -> new BoundedRetry(retry, scopes), Retry::getName);
        }

        @Bean
        @Lazy(false)
        InitializingBean deadlineRetryCoverage(ConfigurableListableBeanFactory beans, Switches switches) {
            return () -> {
                for (Class<?> type : List.of(RetryRegistry.class, Retry.class)) {
                    for (String name : beans.getBeanNamesForType(type, true, false)) {
                        switches.expect("resilience4j", name, coverage(beans, name, type));
                    }
                }
            };
        }

        private static Coverage coverage(ConfigurableListableBeanFactory beans, String name, Class<?> type) {
            return Resilience4jPostProcessor.isDeclaredAsSubtype(beans, name, type)
                    ? Coverage.notCovered(
                            Coverage.Kind.RETRY,
                            "It is declared by its class, so a bound one cannot take its place",
                            "Declare it as a " + type.getSimpleName())
                    : Coverage.enforced(Coverage.Kind.RETRY);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Bulkhead.class)
    static class Bulkheads {

        @Bean
        static Resilience4jPostProcessor<Bulkhead> deadlineBulkheadPostProcessor() {
            return Resilience4jPostProcessor.wrapping(BulkheadRegistry.class, Bulkhead.class, BoundedBulkhead::new);
        }

        @Bean
        static Resilience4jPostProcessor<ThreadPoolBulkhead> deadlineThreadPoolBulkheadPostProcessor() {
            return Resilience4jPostProcessor.wrapping(
                    ThreadPoolBulkheadRegistry.class, ThreadPoolBulkhead.class, BoundedThreadPoolBulkhead::new);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RateLimiter.class)
    static class RateLimiters {

        @Bean
        static Resilience4jPostProcessor<RateLimiter> deadlineRateLimiterPostProcessor() {
            return Resilience4jPostProcessor.wrapping(
                    RateLimiterRegistry.class, RateLimiter.class, BoundedRateLimiter::new);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(CircuitBreaker.class)
    static class CircuitBreakers {

        @Bean
        static Resilience4jPostProcessor<CircuitBreaker> deadlineCircuitBreakerPostProcessor(
                ObjectProvider<BudgetRuntime> runtimes) {
            Supplier<BudgetRuntime> runtime = SingletonSupplier.of(runtimes::getObject);
            return Resilience4jPostProcessor.wrapping(
                    CircuitBreakerRegistry.class,
                    CircuitBreaker.class,
                    breaker -> new FairCircuitBreaker(breaker, runtime));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({Retry.class, Bulkhead.class, CircuitBreaker.class})
    static class DependencyGuards {

        @Bean
        Guard.Factory deadlineDependencyGuards() {
            return DependencyGuard::new;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = CloudBreakerPostProcessor.FACTORY)
    static class CloudBreakers {

        @Bean
        static CloudBreakerPostProcessor deadlineCloudBreakerPostProcessor(Switches switches) {
            return new CloudBreakerPostProcessor(switches);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(value = Mono.class, name = ReactiveCloudFallbacks.FACTORY)
    static class ReactiveCloudBreakers {

        @Bean
        static ReactiveCloudFallbacks deadlineReactiveCloudFallbacks(Switches switches) {
            return new ReactiveCloudFallbacks(switches);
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
