package io.github.deadline.spi;

import io.github.deadline.DeadlineExceededException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * One call to a dependency. Give it a way to {@linkplain #onExpiry abort}, make the call, say how that ended, and close
 * it. Any thread may do the last two. A write that is closed with no word counts as one of unknown outcome.
 */
public interface Wait extends AutoCloseable {

    /** What a {@linkplain Work#begin command} does, which decides whether it may be refused or ended. */
    enum Kind {
        /** It changes nothing, so it ends with the budget. */
        READ,
        /** It reads for what follows, which may be a write. So it begins even late, and ends if it is stuck. */
        PREPARATION,
        /** It is a lasting effect as it begins, and is never ended. Only the application's own limits refuse it. */
        WRITE,
        /** As {@link #WRITE}, but never refused: a commit, or the release of a lock. */
        COMMIT,
        /** It is never refused or ended, and is no lasting effect: a cache's put, or a write before its commit. */
        UPKEEP
    }

    /**
     * Runs {@code abort} when the wait is due, on a thread of its own. It never begins after {@link #close()}, which
     * waits for one that has begun, so it cannot reach a later call.
     */
    void onExpiry(Runnable abort);

    /**
     * In place of {@link #onExpiry}, for a call that can be left behind, as a future can. When the wait is due it ends,
     * and {@code abandon} gets the expiry on a thread of its own. Nothing waits for that, so an event loop may close
     * the wait.
     */
    void onAbandon(Consumer<DeadlineExceededException> abandon);

    /**
     * Says that the calling thread will do nothing but wait for this, although another thread ends it. Its time then
     * does not look like a call through a client that the starter cannot see.
     */
    void blocksCaller();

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
