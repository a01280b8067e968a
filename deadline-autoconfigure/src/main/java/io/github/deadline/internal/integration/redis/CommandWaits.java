package io.github.deadline.internal.integration.redis;

import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.event.command.CommandListener;
import io.lettuce.core.event.command.CommandStartedEvent;
import io.lettuce.core.event.command.CommandSucceededEvent;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandWrapper;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.protocol.TransactionalCommand;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Puts the commands of one Lettuce client under the budget of the thread that sends them. A read that is due fails as
 * it would on Lettuce's own timeout. The connection stays open, and its answer is dropped when it comes.
 */
final class CommandWaits implements CommandListener {

    /**
     * Lettuce keeps a command until Redis answers. Past this many, reads are awaited, so that a long outage holds up
     * threads, as it does without the starter, and does not fill the heap.
     */
    private static final int MOST_ABANDONED = 10_000;

    private final Integration redis;
    private final AtomicInteger abandonedSinceAnswer = new AtomicInteger();
    private volatile boolean usedDirectly;

    CommandWaits(Integration redis) {
        this.redis = redis;
    }

    /** The application holds the client itself, so not every command comes through one of Spring's connections. */
    void expectDirectUse() {
        usedDirectly = true;
    }

    @Override
    public void commandStarted(CommandStartedEvent event) {
        RedisCommand<Object, Object, Object> command = event.getCommand();
        AsyncCommand<?, ?, ?> future = CommandWrapper.unwrap(command, AsyncCommand.class);
        // A command after MULTI counts at its EXEC, and ReactiveConnections has seen Spring's reactive ones.
        if (future instanceof TransactionalCommand || (future == null && !usedDirectly)) {
            return;
        }
        Wait wait;
        try {
            wait = Purpose.current().begin(redis.current(), command.getType().toString());
        } catch (RedisCommandTimeoutException refused) {
            // Lettuce takes its connection to be in a transaction until it hears that MULTI has failed.
            command.completeExceptionally(refused);
            throw refused;
        }
        if (wait != null && future != null) {
            follow(future, wait);
        } else if (wait != null) {
            // A publisher does not tell of its cancellation, so its command is only noticed.
            wait.close();
        }
    }

    @Override
    public void commandSucceeded(CommandSucceededEvent event) {
        if (abandonedSinceAnswer.get() != 0) {
            abandonedSinceAnswer.set(0);
        }
    }

    private void follow(AsyncCommand<?, ?, ?> future, Wait wait) {
        if (!usedDirectly) {
            wait.blocksCaller();
        }
        future.onComplete((result, failure) -> wait.close());
        if (abandonedSinceAnswer.get() < MOST_ABANDONED) {
            wait.onAbandon(expiry -> {
                abandonedSinceAnswer.incrementAndGet();
                future.completeExceptionally(new RedisCommandTimeoutException(expiry));
            });
        }
    }
}
