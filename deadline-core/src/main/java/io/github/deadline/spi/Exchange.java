package io.github.deadline.spi;

import io.github.deadline.DeadlineExceededException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The wait for a request over HTTP, or over a protocol that has its addresses and headers. */
public interface Exchange extends Wait {

    /**
     * Says that the calling thread goes on with other work, and so may write before it needs the answer. Call it before
     * {@link #timeout()} and {@link #propagate}, which then give no limit that could not be lifted.
     */
    void runsInBackground();

    /**
     * The reply's headers are in, and say what became of a write. The wait goes on to cover the body, unless that is a
     * stream.
     *
     * @param status an HTTP status
     */
    void replied(int status, Function<String, @Nullable String> headers);

    /**
     * The application has the thread until it next reads the body. It may write meanwhile, so the deadline does not end
     * the wait before {@link #resume()}.
     *
     * @return false if the wait has been ended, so that the read which has just returned must fail
     */
    boolean pause();

    /** A read of the body begins. */
    void resume();

    /** The expiry, if the reply says that the callee ran out of time and this work has a deadline. It is reported. */
    Optional<DeadlineExceededException> calleesExpiry();
}
