package io.github.deadline.internal.integration.mongodb;

import com.mongodb.MongoTimeoutException;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Work;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's way to run an operation under the budget: by blocking, or as a publisher. */
interface Driver {

    /**
     * The driver for an operation whose first argument is {@code first}, which may be a session. A read in a session's
     * transaction is refused when late, but never killed: the server would abort the transaction, and so a handler that
     * can do without the read would lose its later writes, or the driver would run it twice.
     */
    Driver forArgument(@Nullable Object first);

    /** Runs a read, which is given the comment to carry, or null if it has no deadline. */
    @Nullable
    Object read(Function<@Nullable String, @Nullable Object> operation);

    /** Runs what may write. It is never cut, since the server would leave it partly done. */
    @Nullable
    Object write(Supplier<@Nullable Object> operation);

    /** Whether a method of a query sends it to the server. */
    boolean executes(Method method);

    /** Runs such a method on {@code results}, which are the query's own or were mapped from them. */
    @Nullable
    Object execute(Query query, Object results, Method method, Object[] arguments);

    /** Sets the comment of a query, if it is of a kind that takes one on every server. */
    void comment(Object query, String comment);

    /** Begins a wait, or throws the driver's own exception. */
    static Wait begin(Work work, Wait.Kind kind) {
        try {
            return work.begin(kind);
        } catch (DeadlineExceededException spent) {
            throw timeout(spent);
        }
    }

    /** Reports a failure, and returns what to throw in its place if the time was up. */
    static Optional<RuntimeException> expiryBehind(Wait wait, Throwable failure) {
        return wait.failed(failure).map(Driver::timeout);
    }

    /** An expiry as the driver's own exception, which Spring translates. */
    static RuntimeException timeout(DeadlineExceededException expiry) {
        return new MongoTimeoutException(String.valueOf(expiry.getMessage()), expiry);
    }
}
