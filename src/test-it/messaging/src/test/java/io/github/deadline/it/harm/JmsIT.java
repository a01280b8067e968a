package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.deadline.spi.InboundScope;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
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
    void aRequestCarriesTheBudgetAndCanBePassedOnAndAnEventCarriesNothing() throws JMSException {
        JmsTemplate jms = shop.bean(JmsTemplate.class);
        try (InboundScope request = shop.request(AMPLE)) {
            jms.send(id, session -> {
                Message question = session.createTextMessage("request");
                question.setJMSReplyTo(session.createQueue("replies"));
                return question;
            });
            jms.convertAndSend(id, "event");

            Message question = jms.receive(id);
            assertThat(question.getStringProperty("Deadline_Remaining_Ms")).containsOnlyDigits();
            assertThat(jms.receive(id).propertyExists("Deadline_Finish")).isFalse();
            assertThatNoException().isThrownBy(() -> jms.send(id, session -> question));
        }
    }

    @Test
    void aSessionThatClosesWithNoCommitOrRollbackMayHaveWritten() throws JMSException {
        try (InboundScope request = shop.request(AMPLE);
                Connection connection =
                        shop.bean(CachingConnectionFactory.class).createConnection()) {
            try (Session session = connection.createSession(true, Session.SESSION_TRANSACTED)) {
                try (MessageProducer producer = session.createProducer(session.createQueue(id))) {
                    producer.send(session.createTextMessage("order"));
                }
                assertThat(request.hasChangedNothing()).isTrue();
            }
            assertThat(request.hasChangedNothing()).isFalse();
        }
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
