package io.github.deadline.spi;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import java.util.Optional;

/**
 * An inbound request that is tied to no thread, because its handler runs in callbacks or answers later. Any thread may
 * use it. Close it when the request has been answered.
 */
public interface InboundCall extends AutoCloseable {

    /** Makes the calling thread the handler's, under the request's budget, until the scope closes. */
    DeadlineScope enter();

    /** The answer has begun, or is a stream. The deadline then ends nothing more. */
    void responseBegan();

    /**
     * The handler has failed.
     *
     * @return the expiry, if the request should be answered with the protocol's own timeout
     */
    Optional<DeadlineExceededException> failed(Throwable failure);

    /** In place of {@link #close()}, when the caller has hung up. A deadline that is near still ends its tasks. */
    void callerLeft();

    /** Whether the starter can vouch that the request has changed nothing. Ask once the handler has returned. */
    boolean hasChangedNothing();

    /** Ends the request. Safe to repeat. */
    @Override
    void close();
}
