package io.github.deadline.spi;

import io.github.deadline.DeadlineExceededException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * One call to a dependency. Give it a way to {@linkplain #onExpiry abort}, make the call, say how that ended, and close
 * it. Any thread may do the last two. A write that is closed with no word counts as one of unknown outcome.
 */
public interface Wait extends AutoCloseable {

    /**
     * Runs {@code abort} when the wait is due, on a thread of its own. It never begins after {@link #close()}, which
     * waits for one that has begun, so it cannot reach a later call.
     */
    void onExpiry(Runnable abort);

    /**
     * The limit for a client that takes a timeout and cannot be aborted. It is at least a millisecond, and empty where
     * there is none or the request could yet turn out to need the answer.
     */
    Optional<Duration> timeout();

    /** Sets the headers that carry the budget, or the word that the work must finish, to the dependency. */
    void propagate(BiConsumer<String, String> setHeader);

    /** The dependency has answered. If this was a write, it took effect. */
    void succeeded();

    /** The dependency has turned the call down, and is sure to have changed nothing. */
    void rejected();

    /**
     * The call has failed.
     *
     * @return the expiry, if the time was up and so is the real reason. Throw it, or make it the cause of the client's
     *     usual exception.
     */
    Optional<DeadlineExceededException> failed(Throwable failure);

    /** Ends the wait. Safe to repeat. */
    @Override
    void close();
}
