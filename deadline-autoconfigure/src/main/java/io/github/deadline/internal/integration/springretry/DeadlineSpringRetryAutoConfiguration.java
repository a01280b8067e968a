package io.github.deadline.internal.integration.springretry;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.retry.RetryListener;
import org.springframework.retry.annotation.RetryConfiguration;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.retry.backoff.ThreadWaitSleeper;
import org.springframework.retry.support.RetryTemplate;

/** Binds Spring Retry. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(RetryTemplate.class)
public final class DeadlineSpringRetryAutoConfiguration {

    @Bean
    static RetryTemplatePostProcessor deadlineRetryTemplatePostProcessor(
            Switches deadlineSwitches, Application deadlineParts) {
        return new RetryTemplatePostProcessor(deadlineSwitches, new RetryScopes(deadlineParts));
    }

    /** {@code @EnableRetry} finds it by type, and the application's own injection points must not. */
    @Bean(autowireCandidate = false)
    @ConditionalOnBean(RetryConfiguration.class)
    RetryListener deadlineRetryListener(Switches switches, Application application) {
        return coversAnnotations(switches) ? new AttemptListener(new RetryScopes(application)) : new RetryListener() {};
    }

    /** {@code @EnableRetry} asks for it while post-processors are still being made. */
    @Bean(autowireCandidate = false)
    @ConditionalOnBean(RetryConfiguration.class)
    @ConditionalOnMissingBean(Sleeper.class)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Sleeper deadlineRetrySleeper(Switches switches) {
        return coversAnnotations(switches) ? new VetoingSleeper(new ThreadWaitSleeper()) : new ThreadWaitSleeper();
    }

    private static boolean coversAnnotations(Switches switches) {
        return switches.covers("spring-retry", RetryConfiguration.class.getName());
    }

    @Bean
    @Lazy(false)
    InitializingBean deadlineSpringRetryCoverage(ListableBeanFactory beans, Switches switches) {
        Coverage enforced = Coverage.enforced(Coverage.Kind.RETRY);
        Coverage ownSleeper = Coverage.notCovered(
                Coverage.Kind.RETRY,
                "The application's Sleeper bean takes the place of the one that vetoes retries",
                "Remove that bean");
        return () -> {
            boolean vetoed = beans.containsBean("deadlineRetrySleeper");
            report(beans, switches, RetryTemplate.class, enforced);
            report(beans, switches, RetryConfiguration.class, vetoed ? enforced : ownSleeper);
        };
    }

    private static void report(ListableBeanFactory beans, Switches switches, Class<?> type, Coverage coverage) {
        for (String name : beans.getBeanNamesForType(type, true, false)) {
            switches.expect("spring-retry", name, coverage);
        }
    }
}
