package io.github.deadline.internal.integration.rabbitmq;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integrations;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Switches on the integration {@code rabbitmq}. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(RabbitTemplate.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineRabbitMqAutoConfiguration {

    @Bean
    static RabbitPostProcessor deadlineRabbitPostProcessor(Integrations deadlineIntegrations) {
        return new RabbitPostProcessor(deadlineIntegrations.named("rabbitmq"));
    }
}
