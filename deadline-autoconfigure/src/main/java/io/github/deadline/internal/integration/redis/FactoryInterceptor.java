package io.github.deadline.internal.integration.redis;

import io.github.deadline.spi.Integration;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.ReactiveRedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Keeps the listener on a connection factory's client, which is made anew at each start. */
final class FactoryInterceptor implements MethodInterceptor {

    private final LettuceConnectionFactory factory;
    private final CommandWaits waits;
    private final ReactiveConnections reactive;

    FactoryInterceptor(LettuceConnectionFactory factory, Integration redis) {
        this.factory = factory;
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
        return result instanceof ReactiveRedisConnection ? reactive.standIn(result) : result;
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
