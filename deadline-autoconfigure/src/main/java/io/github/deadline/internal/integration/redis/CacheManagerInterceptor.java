package io.github.deadline.internal.integration.redis;

import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.internal.support.instrument.LightProxies.Call;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheWriter;

/**
 * Has a manager's caches say what their commands are for. One with the application's own class or writer, which may be
 * cast to that, is left alone. Its puts count as writes.
 */
final class CacheManagerInterceptor implements MethodInterceptor {

    /** One for each name that the manager has. */
    private final Map<String, StandIn> standIns = new ConcurrentHashMap<>();

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object result = call.proceed();
        if (!(result instanceof Cache cache)) {
            return result;
        }
        StandIn known = standIns.get(cache.getName());
        if (known == null || !known.original().equals(cache)) {
            known = new StandIn(cache, standIn(cache));
            standIns.put(cache.getName(), known);
        }
        return known.cache();
    }

    private static Cache standIn(Cache cache) {
        if (cache.getClass() == TransactionAwareCacheDecorator.class) {
            return new TransactionAwareCacheDecorator(
                    standIn(((TransactionAwareCacheDecorator) cache).getTargetCache()));
        }
        boolean springs = cache.getClass() == RedisCache.class
                && cache.getNativeCache().getClass().getName().startsWith("org.springframework.");
        return springs ? new PurposefulCache((RedisCache) cache) : cache;
    }

    private static @Nullable Object write(Call call) throws Throwable {
        Purpose purpose = switch (call.name()) {
            case "get", "retrieve" -> Purpose.CACHE_LOOKUP;
            case "put", "store", "remove", "evict", "evictIfPresent", "clean", "clear", "invalidate" -> Purpose.UPKEEP;
            // Applications take locks with putIfAbsent.
            default -> Purpose.APPLICATION;
        };
        for (int i = 0; i < call.arguments().length; i++) {
            if (call.arguments()[i] instanceof Supplier<?> loader) {
                call.arguments()[i] = (Supplier<?>) () -> load(loader);
            }
        }
        Runnable leave = purpose.enter();
        try {
            return call.proceed();
        } finally {
            leave.run();
        }
    }

    private static @Nullable Object load(Supplier<?> loader) {
        Runnable leave = Purpose.APPLICATION.enter();
        try {
            return loader.get();
        } finally {
            leave.run();
        }
    }

    private record StandIn(Cache original, Cache cache) {}

    /** The same cache, over a stand-in for its writer. */
    private static final class PurposefulCache extends RedisCache {

        PurposefulCache(RedisCache cache) {
            super(
                    cache.getName(),
                    (RedisCacheWriter)
                            LightProxies.ofInterfaces(cache.getNativeCache(), CacheManagerInterceptor::write),
                    cache.getCacheConfiguration());
        }
    }
}
