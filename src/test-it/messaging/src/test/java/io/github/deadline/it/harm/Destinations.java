package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import io.github.deadline.differential.Backends;
import io.github.deadline.fixtures.TcpProxy;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** One deployment's list, topic, queues and mailbox, which are read with clients that no application knows. */
final class Destinations implements Backends {

    private final Queue<String> mailbox = new ConcurrentLinkedQueue<>();
    private final TcpProxy mailLink = TcpProxy.to(new SmtpStub(mailbox::add).port());
    private final Servers servers;
    private final String name;

    Destinations(Servers servers, String name) throws Exception {
        this.servers = servers;
        this.name = name;
        try (Admin kafka = Admin.create(Map.of("bootstrap.servers", kafkaAddress()));
                Connection rabbit = connectToRabbit()) {
            kafka.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
            rabbit.createChannel().queueDeclare(name, true, false, false, Map.of());
        }
    }

    TcpProxy mailLink() {
        return mailLink;
    }

    @Override
    public Map<String, Object> settings() {
        Map<String, Object> settings = new HashMap<>(servers.settings());
        settings.put("shop.name", name);
        settings.put("spring.cache.redis.key-prefix", name);
        settings.put("spring.mail.port", mailLink.port());
        settings.put("spring.rabbitmq.publisher-confirm-type", "simple");
        settings.put("spring.jms.cache.session-cache-size", 32);
        return settings;
    }

    @Override
    public List<Class<?>> beans() {
        return List.of(Uses.class);
    }

    @Override
    public List<Integer> marks() {
        List<String> marks = new ArrayList<>(mailbox);
        try (var redis = servers.connectToRedis()) {
            marks.addAll(redis.sync().lrange(name, 0, -1));
            readKafka(marks);
            readRabbit(marks);
            readJms(marks);
        } catch (IOException | TimeoutException | JMSException e) {
            throw new IllegalStateException(e);
        }
        return marks.stream().map(Integer::valueOf).toList();
    }

    /** It reads up to the last record of all, so a transaction that was left open fails the test. */
    private void readKafka(List<String> marks) {
        List<TopicPartition> partition = List.of(new TopicPartition(name, 0));
        try (var all = kafkaConsumer("read_uncommitted");
                var committed = kafkaConsumer("read_committed")) {
            long end = all.endOffsets(partition).get(partition.get(0));
            committed.assign(partition);
            committed.seekToBeginning(partition);
            await("the end of every Kafka transaction")
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(Duration.ofSeconds(45))
                    .until(() -> {
                        committed.poll(Duration.ofMillis(50)).forEach(sent -> marks.add(sent.value()));
                        return committed.position(partition.get(0)) >= end;
                    });
        }
    }

    private KafkaConsumer<String, String> kafkaConsumer(String isolation) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", kafkaAddress(), "isolation.level", isolation, "fetch.max.wait.ms", 20);
        return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }

    private void readRabbit(List<String> marks) throws IOException, TimeoutException {
        try (Connection connection = connectToRabbit()) {
            Channel channel = connection.createChannel();
            for (GetResponse got = channel.basicGet(name, true); got != null; got = channel.basicGet(name, true)) {
                marks.add(new String(got.getBody(), UTF_8));
            }
        }
    }

    private void readJms(List<String> marks) throws JMSException {
        try (var factory = new ActiveMQConnectionFactory((String) settings().get("spring.artemis.broker-url"));
                JMSContext session = factory.createContext();
                JMSConsumer consumer = session.createConsumer(session.createQueue(name))) {
            for (Message got = consumer.receiveNoWait(); got != null; got = consumer.receiveNoWait()) {
                marks.add(got.getBody(String.class));
            }
        }
    }

    private String kafkaAddress() {
        return "127.0.0.1:" + servers.link(Technology.KAFKA).port();
    }

    private Connection connectToRabbit() throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(servers.link(Technology.RABBITMQ).port());
        return factory.newConnection();
    }
}
