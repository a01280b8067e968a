package io.github.deadline.it.harm;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.spi.InboundScope;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class RabbitIT extends BrokerWrites {

    private final RabbitTemplate rabbit = shop.bean(RabbitTemplate.class);

    RabbitIT() {
        super(Technology.RABBITMQ);
    }

    @Override
    public void write(String written) {
        rabbit.convertAndSend(Shop.ORDERS, written);
    }

    @Override
    void inTransaction(String sent, Runnable rest) {
        shop.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            super.write(sent);
            rest.run();
        });
    }

    @Test
    void aPublishOnAChannelCountsAndBootsMetricsStillHearOfIt() {
        Counter published =
                shop.bean(MeterRegistry.class).get("rabbitmq.published").counter();
        double before = published.count();
        try (InboundScope request = shop.request(AMPLE)) {
            rabbit.execute(channel -> {
                channel.basicPublish("", "nowhere", null, new byte[0]);
                return null;
            });

            assertThat(request.hasChangedNothing()).isFalse();
        }
        assertThat(published.count()).isGreaterThan(before);
    }

    @Test
    void aRequestCarriesTheBudgetOrTheWordToFinishAndAnEventNeither() {
        try (InboundScope request = shop.request(AMPLE)) {
            assertThat((String) rabbit.convertSendAndReceive(Shop.QUOTES, id)).matches("\\d+ ms");
            assertThat(rabbit.convertSendAndReceive(Shop.QUOTES, id)).isEqualTo("no deadline");
        }
        assertThat(rabbit.convertSendAndReceive(Shop.QUOTES, id)).isEqualTo("no deadline");

        shop.bean(AmqpAdmin.class).declareQueue(new Queue(id));
        try (InboundScope request = shop.request(AMPLE)) {
            rabbit.convertAndSend(id, "event");
            rabbit.convertAndSend(id, (Object) "request", message -> {
                message.getMessageProperties().setReplyTo("replies");
                return message;
            });
        }
        assertThat(rabbit.receive(id, 20_000).getMessageProperties().getHeaders())
                .isEmpty();
        assertThat(rabbit.receive(id, 20_000).getMessageProperties().getHeaders())
                .containsOnly(entry("Deadline-Finish", "true"));
    }

    @Test
    void takingAMessageOrPurgingAQueueIsAWriteButFindingNoneIsNot() {
        AmqpAdmin admin = shop.bean(AmqpAdmin.class);
        admin.declareQueue(new Queue(id));
        try (InboundScope request = shop.request(AMPLE)) {
            assertThat(rabbit.receive(id)).isNull();
            assertThat(request.hasChangedNothing()).isTrue();
            admin.purgeQueue(id);
            assertThat(request.hasChangedNothing()).isFalse();
        }
        rabbit.convertAndSend(id, "job");
        try (InboundScope request = shop.request(AMPLE)) {
            assertThat(rabbit.receiveAndConvert(id, 20_000)).isEqualTo("job");
            assertThat(request.hasChangedNothing()).isFalse();
        }
    }
}
