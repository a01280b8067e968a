package io.github.deadline.internal.integration.jms;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integrations;
import jakarta.jms.ConnectionFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Switches on the integration {@code jms}. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(ConnectionFactory.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineJmsAutoConfiguration {

    @Bean
    static JmsPostProcessor deadlineJmsPostProcessor(Integrations deadlineIntegrations) {
        return new JmsPostProcessor(deadlineIntegrations.named("jms"));
    }
}
