package io.github.deadline.internal.policy.retry;

import java.util.UUID;

/** The key that the attempts of one write share. */
final class IdempotencyKey {

    private final String value = UUID.randomUUID().toString();

    /**
     * The same for every attempt. Not even a rejection frees a write from its key, since it may be the reply to a
     * redirect that the transport followed after the write had succeeded.
     */
    String value() {
        return value;
    }
}
