package io.github.deadline.it.harm;

import java.util.UUID;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;

/** Templates that send in their broker's transactions, beside Boot's own. */
class TransactedTemplates {

    @Bean(defaultCandidate = false)
    JmsTemplate transactedJms(jakarta.jms.ConnectionFactory connections) {
        JmsTemplate template = new JmsTemplate(connections);
        template.setSessionTransacted(true);
        return template;
    }

    /** Its factory is no bean. */
    @Bean(defaultCandidate = false)
    KafkaTemplate<String, String> transactedKafka(ProducerFactory<?, ?> boots) {
        var factory = new DefaultKafkaProducerFactory<String, String>(boots.getConfigurationProperties());
        factory.setTransactionIdPrefix(UUID.randomUUID().toString());
        return new KafkaTemplate<>(factory);
    }
}
