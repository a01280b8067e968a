package io.github.deadline.internal.integration.redis;

import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.KnownBeans;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.api.StatefulConnection;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.ReactiveRedisConnectionFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.ReactiveRedisTemplate;
import org.springframework.data.redis.core.RedisTemplate;

/** Finds the application's Lettuce clients, and the caches and session stores that use them. */
final class RedisPostProcessor implements BeanPostProcessor {

    private final Integration redis;
    private final KnownBeans factories = new KnownBeans();
    private volatile boolean hasFactory;
    private volatile boolean hasOwnClient;

    RedisPostProcessor(Integration redis) {
        this.redis = redis;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        checkTemplates(bean, name);
        if (bean instanceof LettuceConnectionFactory factory) {
            return cover(factory, name);
        }
        if (bean instanceof RedisCacheManager) {
            return advise(bean, name, new CacheManagerInterceptor());
        }
        if (SessionInterceptor.appliesTo(bean)) {
            return advise(bean, name, new SessionInterceptor());
        }
        if (bean instanceof AbstractRedisClient client && !UntouchableBeans.include(bean) && redis.covers(name)) {
            CommandWaits waits = new CommandWaits(redis);
            waits.expectDirectUse();
            client.addListener(waits);
            hasOwnClient = true;
            redis.seesWritesOf("Lettuce");
        } else if (bean instanceof StatefulConnection && !hasOwnClient && !UntouchableBeans.include(bean)) {
            redis.reportGap(name, "Its client is no bean", "Declare the RedisClient as a bean");
        }
        return bean;
    }

    private void checkTemplates(Object bean, String name) {
        if (bean instanceof RedisConnectionFactory || bean instanceof ReactiveRedisConnectionFactory) {
            factories.add(bean);
        } else if (bean instanceof RedisTemplate<?, ?> template && !UntouchableBeans.include(bean)) {
            check(template.getConnectionFactory(), name);
        } else if (bean instanceof ReactiveRedisTemplate<?, ?> template && !UntouchableBeans.include(bean)) {
            check(template.getConnectionFactory(), name);
        }
    }

    private void check(@Nullable Object factory, String template) {
        if (factory != null && !factories.accountFor(factory)) {
            redis.reportGap(template, "Its connection factory is no bean", "Declare the factory as a bean");
        }
    }

    private Object cover(LettuceConnectionFactory factory, String name) {
        if (UntouchableBeans.include(factory) || !redis.covers(name)) {
            return factory;
        }
        if (!BeanProxies.canReplace(factory)) {
            redis.reportGap(name, "Its class or one of its methods is final", "Remove 'final'");
            return factory;
        }
        FactoryInterceptor interceptor = new FactoryInterceptor(factory, redis);
        interceptor.attach();
        hasFactory = true;
        redis.seesWritesOf("Lettuce");
        return BeanProxies.of(factory, interceptor);
    }

    /** The factory is made before the beans that use it. */
    private Object advise(Object bean, String name, MethodInterceptor interceptor) {
        return hasFactory && BeanProxies.canReplace(bean) && redis.covers(name)
                ? BeanProxies.of(bean, interceptor)
                : bean;
    }
}
