package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Map.entry;

import io.github.deadline.fixtures.MessagingServers;
import io.github.deadline.fixtures.ServerProcess;
import io.github.deadline.fixtures.TcpProxy;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.springframework.boot.SpringApplication;

/** One real server of each kind, each behind a link that a test can silence. They last as long as the JVM. */
final class Servers {

    private final Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "servers");
    private final Map<Technology, TcpProxy> links = new EnumMap<>(Technology.class);
    private final int redisPort;

    Servers() throws Exception {
        redisPort = untilExit(MessagingServers.redis(folder)).awaitPort();
        links.put(Technology.REDIS, TcpProxy.to(redisPort));
        ServerProcess rabbit = untilExit(MessagingServers.rabbitMq(folder));
        links.put(Technology.KAFKA, startKafka());
        links.put(Technology.JMS, startArtemis());
        links.put(Technology.MAIL, TcpProxy.to(new SmtpStub(Inbox::take).port()));
        links.put(Technology.RABBITMQ, TcpProxy.to(rabbit.awaitPort()));
    }

    TcpProxy link(Technology technology) {
        return links.get(technology);
    }

    Path folder() {
        return folder;
    }

    /** A way past the link, by which a test looks at the server. */
    StatefulRedisConnection<String, String> connectToRedis() {
        return RedisClient.create(RedisURI.create("127.0.0.1", redisPort)).connect();
    }

    Map<String, Object> settings() {
        return Map.ofEntries(
                entry("spring.data.redis.host", "127.0.0.1"),
                entry("spring.data.redis.port", link(Technology.REDIS).port()),
                entry("spring.data.redis.repositories.enabled", false),
                entry(
                        "spring.kafka.bootstrap-servers",
                        "127.0.0.1:" + link(Technology.KAFKA).port()),
                entry("spring.kafka.consumer.auto-offset-reset", "earliest"),
                entry("spring.kafka.consumer.isolation-level", "read_committed"),
                entry("spring.rabbitmq.host", "127.0.0.1"),
                entry("spring.rabbitmq.port", link(Technology.RABBITMQ).port()),
                entry("spring.rabbitmq.template.reply-timeout", "60s"),
                entry("spring.artemis.mode", "native"),
                entry("spring.artemis.embedded.enabled", false),
                entry(
                        "spring.artemis.broker-url",
                        "tcp://127.0.0.1:" + link(Technology.JMS).port() + "?useTopologyForLoadBalancing=false"),
                entry("spring.mail.host", "127.0.0.1"),
                entry("spring.mail.port", link(Technology.MAIL).port()),
                entry("spring.mail.properties.mail.smtp.localhost", "localhost"),
                entry("spring.mail.properties.mail.from", "shop@localhost"));
    }

    /** It ends after the applications, whose listeners would otherwise keep trying to reach it. */
    private static ServerProcess untilExit(ServerProcess server) {
        SpringApplication.getShutdownHandlers().add(server::close);
        return server;
    }

    private TcpProxy startKafka() throws IOException {
        int[] ports = ServerProcess.freePorts(3);
        TcpProxy link = TcpProxy.to(ports[0]);
        String settings = """
                process.roles=broker,controller
                node.id=1
                listeners=CLIENT://127.0.0.1:%1$d,INNER://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
                advertised.listeners=CLIENT://127.0.0.1:%4$d,INNER://127.0.0.1:%2$d
                listener.security.protocol.map=CLIENT:PLAINTEXT,INNER:PLAINTEXT,CONTROLLER:PLAINTEXT
                inter.broker.listener.name=INNER
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%3$d
                broker.session.timeout.ms=120000
                log.dirs=%5$s
                log.cleaner.dedupe.buffer.size=2097152
                log.index.size.max.bytes=65536
                group.initial.rebalance.delay.ms=0
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                """.formatted(ports[0], ports[1], ports[2], link.port(), folder.resolve("kafka"));
        Path file = Files.writeString(folder.resolve("kafka.properties"), settings);
        String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()};
        StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream(), false, US_ASCII));
        Properties properties = new Properties();
        properties.load(new StringReader(settings));
        new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM).startup();
        return link;
    }

    private TcpProxy startArtemis() throws Exception {
        int port = ServerProcess.freePorts(1)[0];
        ConfigurationImpl configuration = new ConfigurationImpl();
        configuration.setBrokerInstance(folder.toFile());
        configuration.setPersistenceEnabled(false).setSecurityEnabled(false).setJMXManagementEnabled(false);
        configuration.setMaxDiskUsage(-1).addAcceptorConfiguration("tcp", "tcp://127.0.0.1:" + port);
        new EmbeddedActiveMQ().setConfiguration(configuration).start();
        return TcpProxy.to(port);
    }
}
