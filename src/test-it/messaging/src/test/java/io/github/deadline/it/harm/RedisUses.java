package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.integration.redis.util.RedisLockRegistry;

/** Ordinary application code for each {@link Use} of Redis. */
class RedisUses implements DisposableBean {

    private static final Duration LEASE = Duration.ofMinutes(10);
    private static final RedisScript<Long> PUSH =
            RedisScript.of("return redis.call('rpush', KEYS[1], ARGV[1])", Long.class);

    private final Set<String> changedPrices = ConcurrentHashMap.newKeySet();
    private final String name;
    private final StringRedisTemplate redis;
    private final StringRedisTemplate joining;
    private final ReactiveStringRedisTemplate reactive;
    private final Cache prices;
    private final RedisLockRegistry locks;

    RedisUses(
            @Value("${shop.name}") String name,
            StringRedisTemplate redis,
            ReactiveStringRedisTemplate reactive,
            @Qualifier("joiningRedis") RedisConnectionFactory joiningConnections,
            CacheManager caches) {
        this.name = name;
        this.redis = redis;
        this.joining = new StringRedisTemplate(joiningConnections);
        this.joining.setEnableTransactionSupport(true);
        this.reactive = reactive;
        this.prices = caches.getCache("prices");
        this.locks = new RedisLockRegistry(redis.getConnectionFactory(), name, LEASE.toMillis());
    }

    void run(Use use, String mark, Runnable body) {
        switch (use) {
            case REDIS_GET -> expect(mark, redis.opsForValue().get(stock(mark)));
            case REDIS_REACTIVE_GET ->
                expect(mark, reactive.opsForValue().get(stock(mark)).block());
            case REDIS_PIPELINED_GET ->
                pipeline(connection -> connection.stringCommands().get(bytes(stock(mark))));
            case REDIS_CACHE_GET -> prices.get(mark);
            case REDIS_CACHE_PUT -> {
                changedPrices.add(mark);
                prices.put(mark, "new");
            }
            case REDIS_CACHE_EVICT -> {
                prices.put(mark, "old");
                prices.evict(mark);
            }
            case REDIS_PUSH -> redis.opsForList().rightPush(name, mark);
            case REDIS_REACTIVE_PUSH ->
                reactive.opsForList().rightPush(name, mark).block();
            case REDIS_PIPELINED_PUSH ->
                pipeline(connection -> {
                    // The write comes first, because a safe request's clean-up may not read before it has written.
                    connection.listCommands().rPush(bytes(name), bytes(mark));
                    connection.stringCommands().get(bytes(stock(mark)));
                });
            case REDIS_SCRIPT -> redis.execute(PUSH, List.of(name), mark);
            case REDIS_MULTI -> redis.execute(new Push(name, mark));
            case REDIS_JOINED_PUSH -> joining.opsForList().rightPush(name, mark);
            case REDIS_LOCK -> withKey(lock(mark), body);
            case REDIS_REGISTRY_LOCK -> withLock(locks.obtain(mark), body);
            default -> throw new IllegalArgumentException(use.name());
        }
    }

    /** Boot 4 writes to its caches in the background, so a value may be a moment behind. */
    boolean leftBehind(Use use, String mark) {
        return switch (use) {
            case REDIS_LOCK, REDIS_REGISTRY_LOCK -> redis.hasKey(lock(mark));
            case REDIS_CACHE_PUT -> changedPrices.contains(mark) && stays(() -> prices.get(mark) == null);
            case REDIS_CACHE_EVICT -> stays(() -> prices.get(mark) != null);
            default -> false;
        };
    }

    private static boolean stays(BooleanSupplier condition) {
        for (int looks = 0; looks < 100; looks++) {
            if (!condition.getAsBoolean()) {
                return false;
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
        return true;
    }

    private void pipeline(Consumer<RedisConnection> commands) {
        redis.executePipelined((RedisCallback<?>) connection -> {
            commands.accept(connection);
            return null;
        });
    }

    private void withKey(String key, Runnable body) {
        redis.opsForValue().setIfAbsent(key, "held", LEASE);
        try {
            body.run();
        } finally {
            if ("held".equals(redis.opsForValue().get(key))) {
                redis.delete(key);
            }
        }
    }

    private static void withLock(Lock lock, Runnable body) {
        lock.lock();
        try {
            body.run();
        } finally {
            lock.unlock();
        }
    }

    /** No such key is ever set, so any value is the answer to another command. */
    private static void expect(String mark, String stock) {
        if (stock != null) {
            throw new IllegalStateException("The stock of " + mark + " is " + stock);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private String stock(String mark) {
        return name + ":stock:" + mark;
    }

    private String lock(String mark) {
        return name + ":" + mark;
    }

    @Override
    public void destroy() {
        locks.destroy();
    }

    private record Push(String list, String mark) implements SessionCallback<List<Object>> {

        @Override
        @SuppressWarnings("unchecked")
        public <K, V> List<Object> execute(RedisOperations<K, V> session) {
            session.multi();
            session.opsForList().rightPush((K) list, (V) mark);
            return session.exec();
        }
    }
}
