package io.github.deadline.it.harm;

import io.github.deadline.differential.Operation;

/** What a random handler may do with Redis, the brokers and mail. */
enum Use implements Operation {
    REDIS_GET(Effect.READ),
    REDIS_REACTIVE_GET(Effect.READ),
    REDIS_PIPELINED_GET(Effect.READ),
    REDIS_CACHE_GET(Effect.READ),
    REDIS_CACHE_PUT(Effect.UPKEEP),
    REDIS_CACHE_EVICT(Effect.UPKEEP),
    REDIS_PUSH(Effect.WRITE),
    REDIS_REACTIVE_PUSH(Effect.WRITE),
    REDIS_PIPELINED_PUSH(Effect.WRITE),
    REDIS_SCRIPT(Effect.WRITE),
    REDIS_MULTI(Effect.WRITE),
    REDIS_JOINED_PUSH(Effect.JOINED_WRITE),
    REDIS_LOCK(Effect.LOCK),
    REDIS_REGISTRY_LOCK(Effect.LOCK),
    KAFKA_SEND(Effect.WRITE),
    KAFKA_UNAWAITED_SEND(Effect.WRITE),
    KAFKA_JOINED_SEND(Effect.JOINED_WRITE),
    KAFKA_TRANSACTION(Effect.TRANSACTION),
    RABBIT_SEND(Effect.WRITE),
    RABBIT_CONFIRMED_SEND(Effect.WRITE),
    RABBIT_JOINED_SEND(Effect.JOINED_WRITE),
    JMS_SEND(Effect.WRITE),
    JMS_JOINED_SEND(Effect.JOINED_WRITE),
    JMS_TRANSACTION(Effect.TRANSACTION),
    MAIL_SEND(Effect.WRITE);

    private final Effect effect;

    Use(Effect effect) {
        this.effect = effect;
    }

    @Override
    public Effect effect() {
        return effect;
    }
}
