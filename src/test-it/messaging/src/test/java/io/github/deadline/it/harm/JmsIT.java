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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;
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

    /** The handler is parked, as it would be if it waited for the task. No other test caches a session of this mode. */
    @Test
    void aTasksReadGoesOnWhileItsHandlerWaitsForASession() throws Exception {
        StringRedisTemplate redis = shop.bean(StringRedisTemplate.class);
        Executor tasks = application().getBean("applicationTaskExecutor", Executor.class);
        JmsTemplate jms = new JmsTemplate(shop.bean(CachingConnectionFactory.class));
        jms.setSessionAcknowledgeMode(Session.DUPS_OK_ACKNOWLEDGE);
        try (AutoCloseable redisStall = shop.stall(Technology.REDIS);
                AutoCloseable jmsStall = stall();
                InboundScope request = shop.request(400)) {
            CompletableFuture<Boolean> read = CompletableFuture.supplyAsync(() -> redis.hasKey(id), tasks);
            CompletableFuture.delayedExecutor(900, TimeUnit.MILLISECONDS)
                    .execute(shop.servers.link(Technology.JMS)::restore);
            jms.convertAndSend(Shop.ORDERS, id);
            shop.servers.link(Technology.REDIS).restore();

            assertThat(read.join()).isFalse();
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
