package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.Revocation;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server to take back one auto-commit write. Unlike {@link Cancellation} it never severs the link: only the
 * server's answer tells whether the write was applied.
 */
final class WriteCancellation {

    /**
     * PostgreSQL's driver gives up on an unanswered cancel in silence, after a second at the least. So one that takes
     * this long counts as still on its way.
     */
    private static final long ANSWER_NANOS = 900 * Nanos.MILLISECOND;

    private final Canceller canceller;
    private final PhysicalConnection link;
    private final Statement statement;

    private @Nullable CompletableFuture<Void> inFlight;
    private int sent;
    private boolean returned;

    WriteCancellation(Canceller canceller, PhysicalConnection link, Statement statement) {
        this.canceller = canceller;
        this.link = link;
        this.statement = statement;
    }

    /** Runs on the timer's thread. */
    void start() {
        canceller.cancel(this::cancel);
    }

    /** Called once the driver has returned. A slow cancel holds up the connection's next statement, not this one. */
    void settle() {
        CompletableFuture<Void> pending;
        synchronized (this) {
            returned = true;
            pending = inFlight;
        }
        if (pending == null) {
            return;
        }
        CompletableFuture<Void> wait = pending.copy();
        Clock.Alarm patience = canceller.after(CancelPolicy.SILENCE_NANOS, () -> wait.complete(null));
        wait.join();
        patience.cancel();
        if (!pending.isDone()) {
            link.holdUntil(pending);
        }
    }

    /** Whether {@code failure} is the server's word that a cancel of ours has undone the write. */
    synchronized boolean isConfirmedBy(SQLException failure) {
        return sent > 0
                && Revocation.isConfirmedBy(link.driver().dialect(), failure.getSQLState(), failure.getErrorCode());
    }

    private synchronized boolean stillRuns() {
        return !returned;
    }

    private void cancel() {
        CompletableFuture<Void> arrival = new CompletableFuture<>();
        synchronized (this) {
            if (returned) {
                return;
            }
            inFlight = arrival;
            sent++;
        }
        Clock.Alarm unanswered = canceller.after(ANSWER_NANOS, link::retire);
        try {
            link.revoke(statement, this::stillRuns, canceller.policy());
        } catch (SQLException | RuntimeException | LinkageError e) {
            // It may be on its way all the same.
            link.retire();
        } finally {
            unanswered.cancel();
            synchronized (this) {
                inFlight = null;
                if (!returned) {
                    canceller.policy().repeat(sent, this::start);
                }
            }
            arrival.complete(null);
        }
    }
}
