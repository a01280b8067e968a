package io.github.deadline.internal.integration.kafka;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integrations;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.ProducerFactory;

/** Switches on the integration {@code kafka}. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(ProducerFactory.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineKafkaAutoConfiguration {

    @Bean
    static KafkaPostProcessor deadlineKafkaPostProcessor(Integrations deadlineIntegrations) {
        return new KafkaPostProcessor(deadlineIntegrations.named("kafka"));
    }
}
