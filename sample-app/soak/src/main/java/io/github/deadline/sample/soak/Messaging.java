package io.github.deadline.sample.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import io.github.deadline.fixtures.MessagingServers;
import io.github.deadline.fixtures.ServerProcess;
import io.github.deadline.fixtures.TcpProxy;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.springframework.util.FileSystemUtils;

/** Private Redis and RabbitMQ servers. The shop reaches each through a faulty link, and the audit goes past it. */
final class Messaging implements AutoCloseable {

    private static final String HOST = "127.0.0.1";
    private static final String QUEUE = "audit";

    private final Path folder = Files.createTempDirectory("soak");
    private final Deque<ServerProcess> servers = new ArrayDeque<>();

    /** Ends the servers after Ctrl-C too. */
    private final Thread atExit = new Thread(() -> servers.forEach(ServerProcess::close));

    private final int redisPort;
    private final int brokerPort;
    private final TcpProxy redisLink;
    private final TcpProxy brokerLink;

    Messaging() throws IOException, InterruptedException, TimeoutException {
        Runtime.getRuntime().addShutdownHook(atExit);
        redisPort = start(MessagingServers.redis(folder));
        brokerPort = start(MessagingServers.rabbitMq(folder));
        redisLink = TcpProxy.to(redisPort);
        brokerLink = TcpProxy.to(brokerPort);
        try (Connection broker = connectToBroker()) {
            Channel channel = broker.createChannel();
            channel.queueDeclare(QUEUE, true, false, false, Map.of());
            channel.queueBind(QUEUE, "amq.topic", "order.placed");
        }
    }

    TcpProxy redisLink() {
        return redisLink;
    }

    TcpProxy brokerLink() {
        return brokerLink;
    }

    Map<String, String> settings() {
        return Map.of(
                "spring.profiles.active", "messaging",
                "spring.data.redis.url", "redis://" + HOST + ":" + redisLink.port(),
                "spring.rabbitmq.addresses", HOST + ":" + brokerLink.port());
    }

    /** Empties the queue, and gives the order's id from each event. */
    List<String> takeAnnounced() throws IOException, TimeoutException {
        List<String> ids = new ArrayList<>();
        try (Connection broker = connectToBroker()) {
            Channel channel = broker.createChannel();
            GetResponse event;
            while ((event = channel.basicGet(QUEUE, true)) != null) {
                ids.add(new String(event.getBody(), UTF_8));
            }
        }
        return ids;
    }

    /** The ids of the orders that Redis has counted. */
    List<String> counted() {
        try (RedisClient client = RedisClient.create(RedisURI.create(HOST, redisPort))) {
            RedisCommands<String, String> redis = client.connect().sync();
            return redis.keys("orders:*").stream()
                    .flatMap(key -> redis.smembers(key).stream())
                    .toList();
        }
    }

    @Override
    public void close() throws IOException {
        redisLink.close();
        brokerLink.close();
        servers.forEach(ServerProcess::close);
        Runtime.getRuntime().removeShutdownHook(atExit);
        FileSystemUtils.deleteRecursively(folder);
    }

    private int start(ServerProcess server) throws IOException, InterruptedException {
        servers.add(server);
        return server.awaitPort();
    }

    private Connection connectToBroker() throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(HOST);
        factory.setPort(brokerPort);
        factory.setHandshakeTimeout(60_000);
        return factory.newConnection();
    }
}
