package io.github.deadline.internal.integration.springretry;

import static java.util.Objects.requireNonNullElse;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

/** Binds the retries of Spring Framework 7. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = FrameworkRetryPostProcessor.TEMPLATE)
public final class DeadlineFrameworkRetryAutoConfiguration {

    @Bean
    static FrameworkRetryPostProcessor deadlineFrameworkRetryPostProcessor(
            ContextHandle deadlineContextHandle, Switches deadlineSwitches, Application deadlineParts) {
        return new FrameworkRetryPostProcessor(
                deadlineContextHandle.events(), deadlineSwitches, new RetryScopes(deadlineParts));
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
            for (String name : beans.getBeanNamesForType(annotations, true, false)) {
                switches.expect("spring-retry", name, enforced);
            }
            for (String name : beans.getBeanNamesForType(template, true, false)) {
                Class<?> type = ClassUtils.getUserClass(requireNonNullElse(beans.getType(name, false), template));
                switches.expect("spring-retry", name, FrameworkRetryPostProcessor.binds(type) ? enforced : subclass);
            }
        };
    }
}
