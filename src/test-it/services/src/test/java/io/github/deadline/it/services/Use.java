package io.github.deadline.it.services;

import io.github.deadline.differential.Operation;

/** What a random handler may do with gRPC, MongoDB, OkHttp and the AWS SDK. Most are one of the shop's steps. */
enum Use implements Operation {
    GRPC_READ(Effect.READ),
    GRPC_FUTURE_READ(Effect.READ),
    GRPC_WATCH(Effect.READ),
    GRPC_WRITE(Effect.WRITE),
    GRPC_FUTURE_WRITE(Effect.WRITE),
    GRPC_UPLOAD(Effect.WRITE),
    MONGO_FIND(Effect.READ),
    MONGO_REACTIVE_FIND(Effect.READ),
    MONGO_INSERT(Effect.WRITE),
    MONGO_REACTIVE_INSERT(Effect.WRITE),
    MONGO_WRITE_FIRST(Effect.TRANSACTION),
    MONGO_WRITE_LAST(Effect.TRANSACTION),
    OKHTTP_GET(Effect.READ),
    OKHTTP_POST(Effect.WRITE),
    AWS_GET(Effect.READ),
    AWS_ASYNC_GET(Effect.READ),
    AWS_PUT(Effect.WRITE),
    AWS_ASYNC_PUT(Effect.WRITE);

    private final Effect effect;

    Use(Effect effect) {
        this.effect = effect;
    }

    @Override
    public Effect effect() {
        return effect;
    }
}
