package io.github.deadline.it.harm;

import io.github.deadline.differential.Clients;
import io.github.deadline.differential.Operation;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.mail.MailSender;
import org.springframework.mail.SimpleMailMessage;

/** Ordinary application code for each {@link Use}. Marks go to the queue, topic or list that {@code name} gives. */
@Import({Uses.Wiring.class, TransactedTemplates.class, RedisUses.class})
record Uses(
        @Value("${shop.name}") String name,
        RedisUses redis,
        KafkaTemplate<String, String> kafka,
        @Qualifier("transactedKafka") KafkaTemplate<String, String> transactedKafka,
        RabbitTemplate rabbit,
        @Qualifier("transactedRabbit") RabbitTemplate transactedRabbit,
        JmsTemplate jms,
        @Qualifier("transactedJms") JmsTemplate transactedJms,
        MailSender mail)
        implements Clients, DisposableBean {

    @Override
    public void run(Operation operation, int step, int millis, Runnable body) {
        String mark = Integer.toString(step);
        switch ((Use) operation) {
            case KAFKA_SEND -> kafka.send(name, mark).join();
            case KAFKA_UNAWAITED_SEND -> kafka.send(name, mark);
            case KAFKA_JOINED_SEND -> transactedKafka.send(name, mark);
            case KAFKA_TRANSACTION ->
                transactedKafka.executeInTransaction(transaction -> {
                    transaction.send(name, mark);
                    body.run();
                    return null;
                });
            case RABBIT_SEND -> rabbit.convertAndSend(name, mark);
            case RABBIT_CONFIRMED_SEND ->
                rabbit.invoke(channel -> {
                    channel.convertAndSend(name, mark);
                    return channel.waitForConfirms(60_000);
                });
            case RABBIT_JOINED_SEND -> transactedRabbit.convertAndSend(name, mark);
            case JMS_SEND -> jms.convertAndSend(name, mark);
            case JMS_JOINED_SEND -> transactedJms.convertAndSend(name, mark);
            case JMS_TRANSACTION -> inJmsTransaction(mark, body);
            case MAIL_SEND -> mail.send(mailAbout(mark));
            default -> redis.run((Use) operation, mark, body);
        }
    }

    private void inJmsTransaction(String mark, Runnable body) {
        transactedJms.execute(session -> {
            try (var producer = session.createProducer(session.createQueue(name))) {
                producer.send(session.createTextMessage(mark));
            }
            body.run();
            session.commit();
            return null;
        });
    }

    private SimpleMailMessage mailAbout(String mark) {
        SimpleMailMessage message = new SimpleMailMessage();
        message.setTo("customer@localhost");
        message.setSubject(mark);
        message.setText("Thank you");
        return message;
    }

    @Override
    public boolean leftBehind(Operation operation, int step) {
        return redis.leftBehind((Use) operation, Integer.toString(step));
    }

    @Override
    public void destroy() {
        transactedKafka.getProducerFactory().reset();
    }

    static class Wiring {

        /** A template that joins a transaction takes all other users of its factory along. */
        @Bean(defaultCandidate = false)
        LettuceConnectionFactory joiningRedis(@Value("${spring.data.redis.port}") int port) {
            return new LettuceConnectionFactory("127.0.0.1", port);
        }

        /** A channel cannot have both confirms and transactions, so this has connections of its own. */
        @Bean(defaultCandidate = false)
        CachingConnectionFactory unconfirmedRabbit(@Value("${spring.rabbitmq.port}") int port) {
            return new CachingConnectionFactory("127.0.0.1", port);
        }

        @Bean(defaultCandidate = false)
        RabbitTemplate transactedRabbit(@Qualifier("unconfirmedRabbit") CachingConnectionFactory connections) {
            RabbitTemplate template = new RabbitTemplate(connections);
            template.setChannelTransacted(true);
            return template;
        }
    }
}
