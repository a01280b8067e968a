package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Bounds pool waits and statements, on every pooled R2DBC connection factory bean. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "io.r2dbc.pool.ConnectionPool")
public final class DeadlineR2dbcAutoConfiguration {

    @Bean
    static ConnectionFactoryPostProcessor deadlineR2dbcPostProcessor(
            ObjectProvider<BudgetRuntime> runtime,
            ObjectProvider<Admission> admission,
            Switches deadlineSwitches,
            Environment environment) {
        // A pool does not tell its own limit on a wait, so the one that Boot gives its pool is taken for all.
        long ownWait = Binder.get(environment)
                .bind("spring.r2dbc.pool.max-acquire-time", Duration.class)
                .map(limit -> limit.isNegative() ? Nanos.UNLIMITED : Nanos.of(limit))
                .orElse(Nanos.UNLIMITED);
        return new ConnectionFactoryPostProcessor(
                (name, pool, driver) -> new ConnectionProvider(
                        name, pool, driver, runtime.getObject(), admission.getIfAvailable(), ownWait),
                deadlineSwitches);
    }
}
