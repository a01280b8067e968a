package io.github.deadline.spi;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The request or job on whose behalf a client is used, with its budget. It is immutable, so it may be kept for a
 * callback and used on any thread. It never blocks.
 */
public interface Work {

    /** Whether anything hangs on its waits. If not, the client can be left exactly as it is. */
    boolean hasDeadline();

    /**
     * Begins a wait that changes nothing.
     *
     * @param dependency the service that is called, as it is named under {@code deadline.dependencies}
     * @throws DeadlineExceededException if it must not begin
     */
    Wait read(String dependency);

    /**
     * Begins a wait that may write. The request's deadline does not end it, and unless it is
     * {@linkplain Wait#rejected() rejected} its request then finishes.
     *
     * @throws DeadlineExceededException if a limit of the application's own is spent
     */
    Wait write(String dependency);

    /**
     * Begins a wait that is never refused or ended, and is no lasting effect: an unlock, a cache's put, or a write that
     * counts only when its transaction commits. Its time is booked like any other's.
     */
    Wait upkeep(String dependency);

    /**
     * Begins a command to a server that is part of the application, as its database is. It is cheap, since only the
     * budget applies: no dependency's settings, no retry veto and no headers. Its time is booked under the
     * integration's name.
     *
     * @throws DeadlineExceededException if it must not begin
     */
    Wait begin(Wait.Kind kind);

    /**
     * For a client that tells of a write only once it is sent: asks beforehand, and counts nothing.
     *
     * @throws DeadlineExceededException if a {@link Wait.Kind#WRITE} would be refused now
     */
    void checkWrite();

    /**
     * The headers for a message that asks for a reply: the budget, or the word that the work must finish. Ask before
     * the write begins. Empty with no deadline.
     */
    Map<String, String> requestHeaders();

    /**
     * The work as it was before a {@code @Cacheable} method lifted its deadline. The load serves everyone, but the
     * look-up before it serves only this caller.
     */
    Work ofCaller();

    /** Makes it the calling thread's work, as a callback needs that runs the application's code. */
    DeadlineScope enter();

    /**
     * Begins an HTTP request. Its host selects the dependency, and its method and path say whether it may write.
     *
     * @throws DeadlineExceededException if it must not be sent
     */
    Exchange send(String method, URI uri, Function<String, @Nullable String> headers);

    /** The {@link Wait#timeout()} that a read would have now, for a client that needs it before it sends anything. */
    Optional<Duration> readTimeout(String dependency);

    /** Says that a request which came as a POST has turned out to be a query. It is a safe request from now on. */
    void declareSafe();

    /**
     * The expiry that has stopped the request before any write. A protocol that carries on after a failure should then
     * begin nothing that writes.
     */
    Optional<DeadlineExceededException> stoppedBy();
}
