package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.mail.MailSender;
import org.springframework.mail.SimpleMailMessage;
import org.springframework.web.context.annotation.RequestScope;

/** Ways of declaring clients that work on stock Boot, which is what a flag of false runs. */
class WiringIT {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void scopedClientsNamedAdminsAndFakesWork(boolean starter) {
        String queue = Ledger.newId();
        Map<String, Object> settings = new HashMap<>(Running.shop().servers.settings());
        settings.putAll(Map.of("deadline.enabled", starter, "queue", queue));

        try (ConfigurableApplicationContext app = new SpringApplicationBuilder(Tenants.class)
                .web(WebApplicationType.NONE)
                .properties(settings)
                .run()) {
            AmqpAdmin admin = app.getBean(AmqpAdmin.class);
            assertThat(admin.getQueueInfo(queue)).isNotNull();
            assertThat(admin.getQueueInfo(queue + "-more")).isNotNull();

            FakeMail mail = app.getBean(FakeMail.class);
            mail.send(new SimpleMailMessage());
            assertThat(mail.sent).hasSize(1);
        }
    }

    @EnableAutoConfiguration
    static class Tenants {

        @Bean(defaultCandidate = false)
        @RequestScope
        StringRedisTemplate tenantsRedis() {
            return new StringRedisTemplate();
        }

        @Bean(defaultCandidate = false)
        @RequestScope
        JmsTemplate tenantsJms() {
            return new JmsTemplate();
        }

        @Bean(defaultCandidate = false)
        @RequestScope
        RabbitTemplate tenantsRabbit() {
            return new RabbitTemplate(new CachingConnectionFactory());
        }

        @Bean(defaultCandidate = false)
        @RequestScope
        ProducerFactory<String, String> tenantsProducers() {
            return new DefaultKafkaProducerFactory<>(Map.of());
        }

        @Bean
        RabbitAdmin admin(ConnectionFactory connections) {
            return new RabbitAdmin(connections);
        }

        @Bean
        Queue orders(@Value("${queue}") String name, RabbitAdmin admin) {
            Queue queue = new Queue(name);
            queue.setAdminsThatShouldDeclare(admin);
            return queue;
        }

        @Bean
        Declarables more(@Value("${queue}") String name, RabbitAdmin admin) {
            return new Declarables(orders(name + "-more", admin));
        }

        @Bean(defaultCandidate = false)
        @RequestScope
        KafkaTemplate<String, String> tenantsKafka() {
            return new KafkaTemplate<>(tenantsProducers());
        }

        @Bean
        FakeMail mail() {
            return new FakeMail();
        }
    }

    static class FakeMail implements MailSender {

        final List<SimpleMailMessage> sent = new ArrayList<>();

        @Override
        public void send(SimpleMailMessage... messages) {
            sent.addAll(List.of(messages));
        }
    }
}
