package io.github.deadline.internal.integration.springretry;

import static java.util.Objects.requireNonNullElse;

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
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.retry.RetryListener;
import org.springframework.retry.annotation.RetryConfiguration;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.retry.backoff.ThreadWaitSleeper;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.util.ClassUtils;

/** Binds Spring Retry, and the retries of Spring Framework 7. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineSpringRetryAutoConfiguration {

    private static void report(ListableBeanFactory beans, Switches switches, Class<?> type, Coverage coverage) {
        for (String name : beans.getBeanNamesForType(type, true, false)) {
            switches.expect("spring-retry", name, coverage);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RetryTemplate.class)
    static class SpringRetry {

        @Bean
        static RetryTemplatePostProcessor deadlineRetryTemplatePostProcessor(
                Switches switches, Application application) {
            return new RetryTemplatePostProcessor(switches, new RetryScopes(application));
        }

        /** {@code @EnableRetry} finds it by type, and the application's own injection points must not. */
        @Bean(autowireCandidate = false)
        @ConditionalOnBean(RetryConfiguration.class)
        RetryListener deadlineRetryListener(Switches switches, Application application) {
            return coversAnnotations(switches)
                    ? new AttemptListener(new RetryScopes(application))
                    : new RetryListener() {};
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
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = FrameworkRetryPostProcessor.TEMPLATE)
    static class FrameworkRetry {

        @Bean
        static FrameworkRetryPostProcessor deadlineFrameworkRetryPostProcessor(
                ApplicationEventPublisher events, Switches switches, Application application) {
            return new FrameworkRetryPostProcessor(events, switches, new RetryScopes(application));
        }

        @Bean
        @Lazy(false)
        InitializingBean deadlineFrameworkRetryCoverage(ListableBeanFactory beans, Switches switches) {
            Class<?> annotations = ClassUtils.resolveClassName(FrameworkRetryPostProcessor.ANNOTATIONS, null);
            Class<?> template = ClassUtils.resolveClassName(FrameworkRetryPostProcessor.TEMPLATE, null);
            Coverage enforced = Coverage.enforced(Coverage.Kind.RETRY);
            Coverage subclass = Coverage.notCovered(
                    Coverage.Kind.RETRY,
                    "It is a subclass, so its retries are not vetoed and its delays run in full",
                    "Use a plain RetryTemplate");
            return () -> {
                report(beans, switches, annotations, enforced);
                for (String name : beans.getBeanNamesForType(template, true, false)) {
                    Class<?> type = ClassUtils.getUserClass(requireNonNullElse(beans.getType(name, false), template));
                    switches.expect(
                            "spring-retry", name, FrameworkRetryPostProcessor.binds(type) ? enforced : subclass);
                }
            };
        }
    }
}
