package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.test.ReadBehaviours;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;

class RedisIT extends ShopWrites implements ReadBehaviours {

    private final StringRedisTemplate redis = shop.bean(StringRedisTemplate.class);

    RedisIT() {
        super(Technology.REDIS);
    }

    @Override
    public void read(String key) {
        shop.redis.set("read " + key, key);
        assertThat(redis.opsForValue().get("read " + key)).isEqualTo(key);
    }

    @Test
    void aReadFailsAsItDoesOnLettucesOwnTimeout() throws Exception {
        try (AutoCloseable stall = stall();
                InboundScope request = shop.request(300)) {
            assertThatExceptionOfType(QueryTimeoutException.class).as("ended").isThrownBy(() -> read(id));
            assertThatExceptionOfType(QueryTimeoutException.class).as("refused").isThrownBy(() -> read(id));
        }
    }

    @Test
    void aBlockingPopOutlastsTheDeadlineAndLosesNoElement() {
        CompletableFuture<Void> push = CompletableFuture.runAsync(
                () -> shop.redis.rpush(id, "job"), CompletableFuture.delayedExecutor(700, TimeUnit.MILLISECONDS));
        try (InboundScope request = shop.request(300)) {
            assertThat(redis.opsForList().leftPop(id, Duration.ofSeconds(20))).isEqualTo("job");
            assertThat(request.hasChangedNothing()).isFalse();
        }
        push.join();
    }

    @Test
    void aTransactionCountsAtItsExecAndItsReadsAreNotRefused() throws InterruptedException {
        try (InboundScope request = shop.lateRequest()) {
            List<Object> results = redis.execute(new SessionCallback<List<Object>>() {
                @Override
                public <K, V> List<Object> execute(RedisOperations<K, V> operations) {
                    operations.multi();
                    redis.opsForValue().increment(id);
                    redis.opsForValue().get(id);
                    assertThat(request.hasChangedNothing()).isTrue();
                    return operations.exec();
                }
            });

            assertThat(results).containsExactly(1L, "1");
            assertThat(request.hasChangedNothing()).isFalse();
        }
    }

    @Test
    void aStalledPipelineOfReadsEnds() throws Exception {
        RedisCallback<Object> reads = connection -> {
            connection.stringCommands().get(id.getBytes(US_ASCII));
            return connection.stringCommands().get(id.getBytes(US_ASCII));
        };
        assertThat(redis.executePipelined(reads)).hasSize(2);

        try (AutoCloseable stall = stall();
                InboundScope request = shop.request(300)) {
            assertThatThrownBy(() -> redis.executePipelined(reads)).matches(Deadlines::isExceeded);
        }
    }

    @Test
    void aLockIsReleasedAfterTheDeadlineAndADeleteIsNeverRefused() throws InterruptedException {
        Lock lock = new RedisLockRegistry(shop.bean(RedisConnectionFactory.class), "locks").obtain(id);
        try (InboundScope request = shop.lateRequest()) {
            lock.lock();
            assertThat(isWritten("locks:" + id)).isTrue();
            lock.unlock();
        }
        assertThat(isWritten("locks:" + id)).isFalse();

        write(id);
        try (DeadlineScope spent = Deadlines.within(Duration.ZERO)) {
            assertThat(redis.delete(id)).isTrue();
        }
    }

    @Test
    void aCachesPutsAndEvictionsAreNeverRefusedAndAreNoEffect() throws InterruptedException {
        Cache cache = shop.bean(CacheManager.class).getCache(id);
        assertThat(cache)
                .isInstanceOf(RedisCache.class)
                .isSameAs(shop.bean(CacheManager.class).getCache(id));
        try (InboundScope request = shop.lateRequest();
                DeadlineScope spent = Deadlines.within(Duration.ZERO)) {
            cache.put("a", 1);
            cache.put("b", 2);
            shop.awaitWritten(Technology.REDIS, id + "::b");
            cache.evict("a");
            cache.clear();
            await().dontCatchUncaughtExceptions()
                    .until(() -> shop.redis.keys(id + "*").isEmpty());

            assertThat(request.hasChangedNothing()).isTrue();
        }
    }

    @Test
    void whatACachesLoaderWritesIsAnEffect() {
        try (InboundScope request = shop.request(AMPLE)) {
            shop.bean(CacheManager.class)
                    .getCache("loads")
                    .get(id, () -> redis.opsForValue().increment(id));

            assertThat(request.hasChangedNothing()).isFalse();
        }
    }

    @Test
    void aLoadThatOutlastsTheBudgetMayLookUpOtherCachesAndFillsItsOwn() throws InterruptedException {
        Shop.Prices prices = shop.bean(Shop.Prices.class);
        prices.of("warm");
        // A pause of the machine can end the look-up before the load.
        await().dontCatchUncaughtExceptions()
                .ignoreExceptionsMatching(Deadlines::isExceeded)
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(20))
                .until(() -> {
                    try (InboundScope request = shop.request(500)) {
                        return prices.slowly(id).equals("rate null") && request.hasChangedNothing();
                    }
                });

        shop.awaitWritten(Technology.REDIS, "prices::" + id);
    }

    @Test
    void aSessionsSaveIsNeverRefusedAndIsNoEffect() throws InterruptedException {
        SessionRepository<?> sessions = shop.bean(SessionRepository.class);
        try (InboundScope request = shop.lateRequest()) {
            assertThat(touch(sessions)).isNotNull();

            assertThat(request.hasChangedNothing()).isTrue();
        }
    }

    private static <S extends Session> S touch(SessionRepository<S> sessions) {
        S session = sessions.createSession();
        sessions.save(session);
        session.setLastAccessedTime(session.getLastAccessedTime().plusSeconds(1));
        sessions.save(session);
        try (DeadlineScope scope = Deadlines.detached()) {
            return sessions.findById(session.getId());
        }
    }
}
