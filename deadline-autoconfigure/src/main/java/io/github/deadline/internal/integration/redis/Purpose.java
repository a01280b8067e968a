package io.github.deadline.internal.integration.redis;

import static java.util.Objects.requireNonNullElse;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.support.instrument.JoinedWrites;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import io.lettuce.core.RedisCommandTimeoutException;
import org.jspecify.annotations.Nullable;

/** On whose behalf commands are sent. What a cache or a session store writes is no effect of the request. */
enum Purpose {
    APPLICATION,
    CACHE_LOOKUP,
    /** The session's save may need it, so lateness does not refuse it. */
    SESSION_LOOKUP,
    /** A cache's put or eviction, or a session's save, with the reads that they need. */
    UPKEEP;

    private static final ThreadLocal<@Nullable Purpose> CURRENT = new ThreadLocal<>();

    static Purpose current() {
        return requireNonNullElse(CURRENT.get(), APPLICATION);
    }

    /** Makes this the calling thread's purpose until the result is run. */
    Runnable enter() {
        Purpose outer = CURRENT.get();
        CURRENT.set(this);
        return () -> CURRENT.set(outer);
    }

    /**
     * Begins the wait for a command. Null where there is nothing to bound or to notice.
     *
     * @throws RedisCommandTimeoutException if it must not be sent
     */
    @Nullable
    Wait begin(Work current, String command) {
        Kind kind = kindOf(command);
        Work work = this == CACHE_LOOKUP && kind == Kind.READ ? current.ofCaller() : current;
        try {
            // EXEC is never refused, so this is the last chance.
            if (this == APPLICATION && command.equals("MULTI")) {
                work.checkWrite();
                // A template with transaction support sends EXEC after Spring's commit.
                JoinedWrites.countAtCommit(work);
            }
            return work.hasDeadline() || kind == Kind.WRITE || kind == Kind.COMMIT ? work.begin(kind) : null;
        } catch (DeadlineExceededException refused) {
            throw new RedisCommandTimeoutException(refused);
        }
    }

    private Kind kindOf(String command) {
        Kind kind = Commands.kindOf(command);
        return switch (this) {
            case APPLICATION -> kind;
            // A cache with a time to idle reads with GETEX.
            case CACHE_LOOKUP -> kind == Kind.READ || command.equals("GETEX") ? Kind.READ : Kind.UPKEEP;
            case SESSION_LOOKUP -> kind == Kind.READ ? Kind.PREPARATION : Kind.UPKEEP;
            case UPKEEP -> Kind.UPKEEP;
        };
    }
}
