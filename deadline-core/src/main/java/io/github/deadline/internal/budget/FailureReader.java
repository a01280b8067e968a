package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineExceededException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads an expiry out of a library's exception, which reaches the application unchanged. A reader holds no settings,
 * so all applications share those that {@code META-INF/services} lists.
 */
public interface FailureReader {

    /** The class names of the exceptions that it reads. It sees no others, so its library may be absent. */
    Set<String> types();

    @Nullable
    DeadlineExceededException expiry(Throwable failure);

    /** Whether its expiries happened in this process, and not in a callee. */
    default boolean isLocal() {
        return false;
    }
}
