package io.github.deadline.autoconfigure;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.resilience4j.BoundedTimeLimiter;
import io.github.deadline.internal.resilience4j.ReactorTimeLimiterAspect;
import io.github.deadline.internal.resilience4j.Resilience4jPostProcessor;
import io.github.resilience4j.reactor.timelimiter.TimeLimiterOperator;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterAspectExt;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import org.aspectj.lang.ProceedingJoinPoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Mono;

/** Binds each Resilience4j module that the application has. It names no type of the Boot 3 or Boot 4 starter. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(BudgetRuntime.class)
public final class DeadlineResilience4jAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(TimeLimiter.class)
    static class TimeLimiters {

        @Bean
        static Resilience4jPostProcessor<TimeLimiter> deadlineTimeLimiterPostProcessor() {
            return new Resilience4jPostProcessor<>(
                    TimeLimiterRegistry.class, TimeLimiter.class, BoundedTimeLimiter::new);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({TimeLimiterAspectExt.class, TimeLimiterOperator.class, Mono.class, ProceedingJoinPoint.class})
    static class ReactiveAnnotations {

        @Bean
        ReactorTimeLimiterAspect deadlineReactorTimeLimiterAspect() {
            return new ReactorTimeLimiterAspect();
        }
    }
}
