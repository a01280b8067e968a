package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.support.instrument.Workers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Threads that wait in a pool on a borrower's behalf, so that the borrower can leave when its step is due. */
final class BorrowWorkers {

    private static final int MOST_WORKERS = 256;

    private final Executor workers = Workers.create("borrow", MOST_WORKERS, new SynchronousQueue<>());

    /** A wait for a connection that the pool alone ends. */
    @FunctionalInterface
    interface Borrowing {
        Connection run() throws SQLException;
    }

    /**
     * A connection, or null if {@code step} ran out first. One that comes too late goes straight back.
     *
     * @throws RejectedExecutionException if all workers are busy, and the step may not be turned away
     */
    @Nullable
    Connection borrow(Step step, Borrowing borrowing) throws SQLException {
        CompletableFuture<Connection> handOver = new CompletableFuture<>();
        try {
            workers.execute(() -> borrowFor(handOver, borrowing));
        } catch (RejectedExecutionException e) {
            throw step.isSheddable() ? step.refused() : e;
        }
        return await(handOver, step);
    }

    private static void borrowFor(CompletableFuture<Connection> handOver, Borrowing borrowing) {
        try {
            Connection connection = borrowing.run();
            if (!handOver.complete(connection)) {
                connection.close();
            }
        } catch (SQLException | RuntimeException | Error e) {
            handOver.completeExceptionally(e);
        }
    }

    private static @Nullable Connection await(CompletableFuture<Connection> handOver, Step step) throws SQLException {
        while (true) {
            try {
                return handOver.get(step.remainingNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                if (step.remainingNanos() <= 0 && handOver.cancel(false)) {
                    return null;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                if (handOver.cancel(false)) {
                    throw new SQLException("Interrupted during connection acquisition", e);
                }
            } catch (ExecutionException e) {
                if (e.getCause() instanceof SQLException failure) {
                    throw failure;
                }
                ReflectionUtils.rethrowRuntimeException(e.getCause());
            }
        }
    }
}
