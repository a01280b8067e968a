package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Bounds pool waits and statements, on every pooled R2DBC connection factory bean. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "io.r2dbc.pool.ConnectionPool")
public final class DeadlineR2dbcAutoConfiguration {

    @Bean
    static ConnectionFactoryPostProcessor deadlineR2dbcPostProcessor(
            ObjectProvider<BudgetRuntime> runtime, Switches switches) {
        return new ConnectionFactoryPostProcessor(runtime::getObject, switches);
    }
}
