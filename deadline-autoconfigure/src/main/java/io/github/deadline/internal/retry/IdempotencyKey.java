package io.github.deadline.internal.retry;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The key that the attempts of one write share. */
final class IdempotencyKey {

    private String value = "";
    private @Nullable SentCall firstUse;

    /** A write that was rejected gives its key up, since the next attempt may rightly send something else. */
    synchronized String valueFor(SentCall call) {
        if (firstUse == null || !firstUse.mayHaveWritten()) {
            firstUse = call;
            value = UUID.randomUUID().toString();
        }
        return value;
    }
}
