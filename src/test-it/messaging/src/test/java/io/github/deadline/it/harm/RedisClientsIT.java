package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.fixtures.MessagingServers;
import io.github.deadline.fixtures.ServerProcess;
import io.github.deadline.internal.integration.redis.DeadlineRedisAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.spi.InboundScope;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Clients that an application makes by hand. */
class RedisClientsIT {

    private final Running shop = Running.shop();
    private final String id = Ledger.newId();
    private final int port = shop.servers.link(Technology.REDIS).port();
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(DeadlineAutoConfiguration.class, DeadlineRedisAutoConfiguration.class));

    @Test
    void anEagerPooledFactoryIsCoveredAlsoAfterARestart() {
        LettuceConnectionFactory eager = factory(LettucePoolingClientConfiguration.defaultConfiguration());
        eager.setEagerInitialization(true);
        runner.withBean(LettuceConnectionFactory.class, () -> eager).run(context -> {
            LettuceConnectionFactory factory = context.getBean(LettuceConnectionFactory.class);
            assertStalledReadEnds(() -> new StringRedisTemplate(factory).hasKey(id));
            factory.stop();
            factory.start();
            assertStalledReadEnds(() -> new StringRedisTemplate(factory).hasKey(id));
            assertThat(factory.getEagerInitialization()).isTrue();
        });
    }

    @Test
    void theApplicationsTighterTimeoutStays() {
        LettuceClientConfiguration tight = LettuceClientConfiguration.builder()
                .commandTimeout(Duration.ofSeconds(2))
                .build();
        runner.withBean(LettuceConnectionFactory.class, () -> factory(tight)).run(context -> {
            StringRedisTemplate redis = new StringRedisTemplate(context.getBean(LettuceConnectionFactory.class));
            await().dontCatchUncaughtExceptions()
                    .ignoreExceptions()
                    .pollDelay(Duration.ZERO)
                    .until(() -> !redis.hasKey(id));
            try (AutoCloseable stall = shop.stall(Technology.REDIS);
                    DeadlineScope scope = Deadlines.within(Duration.ofSeconds(60))) {
                assertThatExceptionOfType(QueryTimeoutException.class)
                        .isThrownBy(() -> redis.hasKey(id))
                        .matches(failure -> !Deadlines.isExceeded(failure));
            }
        });
    }

    @Test
    void aTemplateOverAFactoryThatIsNoBeanIsAGap() {
        LettuceClientConfiguration plain = LettuceClientConfiguration.defaultConfiguration();
        runner.withBean(LettuceConnectionFactory.class, () -> factory(plain))
                .withInitializer(context -> ((GenericApplicationContext) context)
                        .registerBean(
                                "shared",
                                StringRedisTemplate.class,
                                () -> new StringRedisTemplate(context.getBean(LettuceConnectionFactory.class))))
                .withBean("own", StringRedisTemplate.class, () -> new StringRedisTemplate(factory(plain)))
                .run(context ->
                        assertThat(context.getBean(CoverageReport.class).gaps()).containsOnlyKeys("own"));
    }

    @Test
    void aRefusedMultiLeavesItsConnectionOutsideATransaction() {
        runner.withBean(RedisClient.class, () -> RedisClient.create(RedisURI.create("127.0.0.1", port)))
                .run(context -> {
                    StatefulRedisConnection<String, String> connection =
                            context.getBean(RedisClient.class).connect();
                    try (DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
                        assertThatThrownBy(connection.sync()::multi).matches(Deadlines::isExceeded);
                    }
                    assertThat(connection.isMulti()).isFalse();
                    assertThat(connection.sync().set(id, "written")).isEqualTo("OK");
                });
    }

    @Test
    void aClientBeanIsCovered() {
        runner.withBean(RedisClient.class, () -> RedisClient.create(RedisURI.create("127.0.0.1", port)))
                .run(context -> {
                    StatefulRedisConnection<String, String> connection =
                            context.getBean(RedisClient.class).connect();
                    assertStalledReadEnds(() -> connection.sync().get(id));
                    try (InboundScope request = shop.request(ShopWrites.AMPLE)) {
                        connection.reactive().set(id, "written").block();
                        assertThat(request.hasChangedNothing()).isFalse();
                    }
                });
    }

    @Test
    void aClusterEndsItsReadsAndNoticesItsWrites() throws Exception {
        int bus = ServerProcess.freePorts(1)[0];
        try (ServerProcess node = MessagingServers.redis(
                        shop.servers.folder(),
                        "--cluster-enabled",
                        "yes",
                        "--cluster-port",
                        Integer.toString(bus),
                        "--cluster-announce-ip",
                        "127.0.0.1");
                RedisClient admin = RedisClient.create(RedisURI.create("127.0.0.1", node.awaitPort()))) {
            RedisCommands<String, String> server = admin.connect().sync();
            server.clusterAddSlots(IntStream.range(0, 16_384).toArray());
            await().dontCatchUncaughtExceptions()
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> server.clusterInfo().contains("cluster_state:ok"));
            var cluster = new RedisClusterConfiguration(List.of("127.0.0.1:" + node.awaitPort()));
            runner.withBean(LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(cluster))
                    .run(context -> {
                        StringRedisTemplate redis =
                                new StringRedisTemplate(context.getBean(LettuceConnectionFactory.class));
                        redis.hasKey(id);
                        try (InboundScope request = shop.request(ShopWrites.AMPLE)) {
                            redis.opsForValue().set(id, "written");
                            assertThat(request.hasChangedNothing()).isFalse();
                        }
                        try (InboundScope request = shop.request(ShopWrites.AMPLE)) {
                            redis.executePipelined((RedisCallback<?>)
                                    connection -> connection.stringCommands().incr("visits".getBytes(UTF_8)));
                            assertThat(request.hasChangedNothing()).isFalse();
                        }
                        server.clientPause(20_000);
                        try (DeadlineScope scope = Deadlines.within(Duration.ofMillis(100))) {
                            assertThatThrownBy(() -> redis.opsForValue().get(id))
                                    .matches(Deadlines::isExceeded);
                        }
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"deadline.integrations.redis.enabled=false", "deadline.exclude-beans=legacy"})
    void aFactoryThatIsLeftOutIsUntouchedAndStaysInDoubt(String setting) {
        LettuceConnectionFactory legacy = factory(LettuceClientConfiguration.defaultConfiguration());
        runner.withPropertyValues(setting)
                .withBean("legacy", LettuceConnectionFactory.class, () -> legacy)
                .run(context -> {
                    assertThat(context.getBean("legacy")).isSameAs(legacy);
                    assertThat(context.getBean(CoverageReport.class).beans()).containsKey("Lettuce");
                    assertThat(context.getBean(CoverageReport.class).gaps()).containsOnlyKeys("legacy");
                });
    }

    private LettuceConnectionFactory factory(LettuceClientConfiguration configuration) {
        return new LettuceConnectionFactory(new RedisStandaloneConfiguration("127.0.0.1", port), configuration);
    }

    private void assertStalledReadEnds(Runnable read) throws Exception {
        read.run();
        try (AutoCloseable stall = shop.stall(Technology.REDIS);
                DeadlineScope scope = Deadlines.within(Duration.ofMillis(100))) {
            assertThatThrownBy(read::run).matches(Deadlines::isExceeded);
        }
    }
}
