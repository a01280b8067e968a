package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring commits a write that has joined its transaction last, even if a callback before that has failed. */
class JoinedWritesIT {

    private final Running shop = Running.shop();
    private final TransactionTemplate transaction = shop.bean(TransactionTemplate.class);
    private final String id = Ledger.newId();

    @ParameterizedTest
    @EnumSource(names = "MAIL", mode = EnumSource.Mode.EXCLUDE)
    void aCallbackBetweenTheTwoCommitsIsNotStopped(Technology technology) throws InterruptedException {
        try (InboundScope request = shop.lateRequest()) {
            transaction.executeWithoutResult(status -> {
                afterCommit(this::read);
                write(technology);
            });
        }
        shop.awaitWritten(technology, id);
    }

    @ParameterizedTest
    @EnumSource(names = "MAIL", mode = EnumSource.Mode.EXCLUDE)
    void aCallbackThatHasWrittenIsNotStopped(Technology technology) throws InterruptedException {
        try (InboundScope request = shop.lateRequest()) {
            transaction.executeWithoutResult(status -> afterCommit(() -> {
                write(technology);
                read();
            }));

            assertThat(request.hasChangedNothing()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(names = "MAIL", mode = EnumSource.Mode.EXCLUDE)
    void beforeTheCommitARequestIsStillStoppedWhole(Technology technology) throws InterruptedException {
        try (InboundScope request = shop.lateRequest()) {
            assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
                        write(technology);
                        read();
                    }))
                    .matches(Deadlines::isExceeded);

            assertThat(request.hasChangedNothing()).isTrue();
        }
    }

    @SuppressWarnings("unchecked")
    private void write(Technology technology) {
        switch (technology) {
            case KAFKA -> bean("transactedKafka", KafkaTemplate.class).send(Shop.ORDERS, id);
            case RABBITMQ -> bean("transactedRabbit", RabbitTemplate.class).convertAndSend(Shop.ORDERS, id);
            case JMS -> bean("transactedJms", JmsTemplate.class).convertAndSend(Shop.ORDERS, id);
            default -> {
                StringRedisTemplate redis = new StringRedisTemplate(shop.bean(RedisConnectionFactory.class));
                redis.setEnableTransactionSupport(true);
                redis.opsForValue().set(id, "written");
            }
        }
    }

    private void read() {
        shop.bean(JdbcTemplate.class).queryForList("select id from entry where id = ?", id);
    }

    private <T> T bean(String name, Class<T> type) {
        return shop.application().getBean(name, type);
    }

    private static void afterCommit(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                callback.run();
            }
        });
    }
}
