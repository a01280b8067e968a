package io.github.deadline.internal.integration.mongodb;

import io.github.deadline.internal.support.instrument.Workers;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.bson.Document;

/**
 * Stops a read on the server, where it is found by a comment that no other has. A timeout would not do: it stays with a
 * cursor, and would end a later batch although the request has written or begun to answer by then.
 *
 * @param admin runs a command on the primary's {@code admin} database
 */
record ReadKiller(UnaryOperator<Document> admin) {

    private static final Log LOG = LogFactory.getLog(ReadKiller.class);
    private static final String PREFIX = "deadline-" + UUID.randomUUID() + "-";
    private static final AtomicLong READS = new AtomicLong();
    private static final AtomicBoolean WARNED = new AtomicBoolean();
    private static final Executor KILLS = Workers.create("mongodb-kill", 8, new LinkedBlockingQueue<>(1_024));

    /** A read that is still on its way is not found at the first look. The pause doubles after each. */
    private static final long FIRST_PAUSE_MILLIS = 50;

    private static final long LAST_PAUSE_MILLIS = 800;

    static String newComment() {
        return PREFIX + READS.incrementAndGet();
    }

    /** Returns at once, since the server may be what is stuck. */
    void kill(String comment, BooleanSupplier stillWanted) {
        try {
            KILLS.execute(() -> findAndKill(comment, stillWanted, FIRST_PAUSE_MILLIS));
        } catch (RejectedExecutionException backlog) {
            report(backlog);
        }
    }

    private void findAndKill(String comment, BooleanSupplier stillWanted, long pauseMillis) {
        try {
            List<Document> running = stillWanted.getAsBoolean() ? find(comment) : List.of();
            if (!stillWanted.getAsBoolean()) {
                return;
            }
            for (Document operation : running) {
                Document unused = admin.apply(new Document("killOp", 1).append("op", operation.get("opid")));
            }
            if (running.isEmpty() && pauseMillis <= LAST_PAUSE_MILLIS) {
                CompletableFuture.delayedExecutor(pauseMillis, TimeUnit.MILLISECONDS, KILLS)
                        .execute(() -> findAndKill(comment, stillWanted, 2 * pauseMillis));
            }
        } catch (RuntimeException failure) {
            report(failure);
        }
    }

    /** Any user may list and kill its own operations. */
    private List<Document> find(String comment) {
        List<Document> pipeline = List.of(
                new Document("$currentOp", new Document()),
                new Document("$match", new Document("command.comment", comment)),
                new Document("$project", new Document("opid", 1)));
        return admin.apply(new Document("aggregate", 1)
                        .append("pipeline", pipeline)
                        .append("cursor", new Document()))
                .get("cursor", Document.class)
                .getList("firstBatch", Document.class);
    }

    private static void report(RuntimeException failure) {
        String message = "Could not stop a MongoDB read that ran out of time";
        if (WARNED.compareAndSet(false, true)) {
            LOG.warn(message + ". Further failures are logged at debug level", failure);
        } else {
            LOG.debug(message, failure);
        }
    }
}
