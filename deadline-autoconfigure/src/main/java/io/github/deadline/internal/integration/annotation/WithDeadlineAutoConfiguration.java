package io.github.deadline.internal.integration.annotation;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.LateBean;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Switches on {@link io.github.deadline.WithDeadline}. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class WithDeadlineAutoConfiguration {

    @Bean
    static WithDeadlinePostProcessor withDeadlinePostProcessor(
            Environment environment, ContextHandle deadlineContextHandle) {
        return new WithDeadlinePostProcessor(environment, LateBean.runtimeIn(deadlineContextHandle.beans()));
    }
}
