package io.github.deadline.it.harm;

import io.github.deadline.it.shared.ClientTimer;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.mail.SimpleMailMessage;
import org.springframework.mail.javamail.JavaMailSender;

/** Run by the {@code technologies} profile. Messages go where nothing listens, so that no consumer takes a core. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class MessagingBenchmark {

    private final Running shop = Running.shop();
    private final ClientTimer timer = new ClientTimer(shop.twins.context(Setup.STOCK), shop.application());

    @Test
    void redis() throws Exception {
        timer.printCost("Redis, `GET`", application -> {
            StringRedisTemplate redis = application.getBean(StringRedisTemplate.class);
            return bytes -> {
                if (redis.opsForValue().get("value" + bytes) == null) {
                    redis.opsForValue().set("value" + bytes, "x".repeat(bytes));
                }
            };
        });
        StringRedisTemplate redis = shop.bean(StringRedisTemplate.class);
        try (AutoCloseable stall = shop.stall(Technology.REDIS)) {
            timer.printLateness("Redis", () -> redis.opsForValue().get("value"));
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void kafka() throws Exception {
        timer.printCost("Kafka, an acknowledged send", application -> {
            KafkaTemplate<String, String> kafka = application.getBean("kafkaTemplate", KafkaTemplate.class);
            return bytes -> kafka.send("timed", "x".repeat(bytes)).join();
        });
    }

    @Test
    void rabbitMq() throws Exception {
        timer.printCost("RabbitMQ, a committed send", application -> {
            RabbitTemplate rabbit = application.getBean("transactedRabbit", RabbitTemplate.class);
            return bytes -> rabbit.convertAndSend("nowhere", "x".repeat(bytes));
        });
    }

    @Test
    void jms() throws Exception {
        timer.printCost("JMS, a send to a topic", application -> {
            JmsTemplate jms =
                    new JmsTemplate(application.getBean(JmsTemplate.class).getConnectionFactory());
            jms.setPubSubDomain(true);
            return bytes -> jms.convertAndSend("timed", "x".repeat(bytes));
        });
    }

    @Test
    void mail() throws Exception {
        timer.printCost("Mail", application -> {
            JavaMailSender mail = application.getBean(JavaMailSender.class);
            return bytes -> {
                SimpleMailMessage message = new SimpleMailMessage();
                message.setTo("customer@localhost");
                message.setText("x".repeat(bytes));
                mail.send(message);
            };
        });
    }
}
