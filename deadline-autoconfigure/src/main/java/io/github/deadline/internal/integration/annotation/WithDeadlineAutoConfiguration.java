package io.github.deadline.internal.integration.annotation;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** Switches on {@link io.github.deadline.WithDeadline}. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class WithDeadlineAutoConfiguration {

    @Bean
    static WithDeadlinePostProcessor withDeadlinePostProcessor(
            Environment environment, ObjectProvider<BudgetRuntime> runtime) {
        return new WithDeadlinePostProcessor(environment, SingletonSupplier.of(runtime::getObject)::obtain);
    }
}
