package io.github.deadline.internal.integration.redis;

import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.ReactiveRedisConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Keeps the listener on a connection factory's client, which is made anew at each start. */
final class FactoryInterceptor implements MethodInterceptor {

    private final LettuceConnectionFactory factory;
    private final Integration redis;
    private final CommandWaits waits;
    private final ReactiveConnections reactive;
    private final Map<Class<?>, Boolean> subclassable = new ConcurrentHashMap<>();

    FactoryInterceptor(LettuceConnectionFactory factory, Integration redis) {
        this.factory = factory;
        this.redis = redis;
        this.waits = new CommandWaits(redis);
        this.reactive = new ReactiveConnections(redis);
    }

    /** Only connections that are opened later have the listener, so any that the factory holds are replaced. */
    void attach() {
        if (!factory.isRunning()) {
            return;
        }
        if (factory.getEagerInitialization()) {
            factory.stop();
            start();
        } else {
            factory.getRequiredNativeClient().addListener(waits);
            factory.resetConnection();
        }
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        switch (call.getMethod().getName()) {
            case "start" -> start();
            case "getNativeClient", "getRequiredNativeClient" -> waits.expectDirectUse();
            default -> {}
        }
        Object result = call.proceed();
        if (result instanceof ReactiveRedisConnection) {
            return reactive.standIn(result);
        }
        return result instanceof RedisConnection && routesToNodes() ? noticingPipelines(result) : result;
    }

    private boolean routesToNodes() {
        return factory.isClusterAware()
                || factory.getClientConfiguration().getReadFrom().isPresent();
    }

    /** A pipeline connects anew. Until a node has answered, its commands are sent on a thread that has no budget. */
    private Object noticingPipelines(Object connection) {
        if (!redis.current().hasDeadline()
                || !subclassable.computeIfAbsent(connection.getClass(), type -> BeanProxies.canSubclass(connection))) {
            return connection;
        }
        return LightProxies.ofClass(connection, call -> {
            if (call.name().equals("openPipeline")) {
                redis.current().begin(Wait.Kind.COMMIT).close();
            }
            return call.proceed();
        });
    }

    private synchronized void start() {
        if (factory.isRunning()) {
            return;
        }
        boolean eager = factory.getEagerInitialization();
        factory.setEagerInitialization(false);
        try {
            factory.start();
        } finally {
            factory.setEagerInitialization(eager);
        }
        factory.getRequiredNativeClient().addListener(waits);
        if (eager && factory.getShareNativeConnection()) {
            factory.initConnection();
        }
    }
}
