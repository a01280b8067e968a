package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.spi.InboundScope;
import jakarta.jms.JMSContext;
import org.junit.jupiter.api.Test;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class JmsIT extends BrokerWrites {

    JmsIT() {
        super(Technology.JMS);
    }

    @Override
    void inTransaction(String sent, Runnable rest) {
        shop.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            application().getBean("transactedJms", JmsTemplate.class).convertAndSend(Shop.ORDERS, sent);
            rest.run();
        });
    }

    @Test
    void takingAMessageIsAWrite() throws InterruptedException {
        JmsTemplate jms = shop.bean(JmsTemplate.class);
        jms.convertAndSend(id, "job");
        try (InboundScope request = shop.lateRequest()) {
            assertThat(jms.receiveAndConvert(id)).isEqualTo("job");

            assertThat(request.hasChangedNothing()).isFalse();
        }
    }

    @Test
    void aSendThroughTheSimplifiedApiIsAWrite() {
        try (InboundScope request = shop.request(AMPLE);
                JMSContext context = shop.bean(CachingConnectionFactory.class).createContext()) {
            context.createProducer().setPriority(5).send(context.createQueue(Shop.ORDERS), id);

            assertThat(request.hasChangedNothing()).isFalse();
        }
        Inbox.awaitArrival(id);
    }
}
