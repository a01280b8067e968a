package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.KafkaHeaders;

class KafkaIT extends BrokerWrites {

    KafkaIT() {
        super(Technology.KAFKA);
    }

    @Override
    @SuppressWarnings("unchecked")
    void inTransaction(String sent, Runnable rest) {
        KafkaTemplate<String, String> kafka = application().getBean("transactedKafka", KafkaTemplate.class);
        kafka.executeInTransaction(transaction -> {
            transaction.send(Shop.ORDERS, sent).join();
            rest.run();
            return sent;
        });
    }

    @Test
    @SuppressWarnings("unchecked")
    void aRecordThatNobodyWaitsForCountsWhenItIsHandedOver() throws Exception {
        KafkaTemplate<String, String> kafka = application().getBean("kafkaTemplate", KafkaTemplate.class);
        try (AutoCloseable stall = stall();
                InboundScope request = shop.lateRequest()) {
            assertThat(kafka.send(Shop.ORDERS, id)).isNotDone();

            assertThatNoException().isThrownBy(Deadlines::check);
            lateWork();
        }
        Inbox.awaitArrival(id);
    }

    @Test
    @SuppressWarnings("unchecked")
    void aRequestCarriesTheBudgetEvenIfItWasSentBeforeAndAnEventDoesNot() {
        KafkaTemplate<String, String> kafka = application().getBean("kafkaTemplate", KafkaTemplate.class);
        ProducerRecord<String, String> question = new ProducerRecord<>(Shop.ORDERS, id);
        question.headers().add(KafkaHeaders.REPLY_TOPIC, "replies".getBytes(US_ASCII));
        kafka.send(question).join();
        try (InboundScope request = shop.request(AMPLE)) {
            kafka.send(question).join();
        }
        try (InboundScope request = shop.request(AMPLE)) {
            write("event " + id);
        }

        Inbox.awaitArrival("event " + id);
        assertThat(Inbox.has("budget " + id)).isTrue();
        assertThat(Inbox.has("budget event " + id)).isFalse();
    }

    @Test
    void aBurstLeavesAsManyEventsAsRows() {
        Caller caller = shop.twins.caller(Setup.NO_GUESSES);
        Map<String, CompletableFuture<Reply>> replies = new HashMap<>();
        for (int i = 0; i < 200; i++) {
            String order = Ledger.newId();
            replies.put(order, caller.start("POST", "/order?over=KAFKA&id=" + order));
        }
        replies.values().forEach(CompletableFuture::join);
        write(id);
        Inbox.awaitArrival(id);

        assertThat(replies).allSatisfy((order, reply) -> {
            boolean answered = reply.join().status() == 200;
            assertThat(reply.join().status()).isIn(200, 503, 504);
            assertThat(Inbox.has(order)).as("the event of %s", reply.join()).isEqualTo(answered);
            assertThat(shop.bean(Shop.class).hasRow(order)).isEqualTo(answered);
        });
        assertThat(replies.values()).anyMatch(reply -> reply.join().status() == 200);
    }
}
