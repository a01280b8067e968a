package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.time.Clock;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Stops one call to the driver, and keeps the stop from reaching any other.
 *
 * <p>A cancel names a session, not a statement, so a late one kills whatever runs next. The call's thread therefore
 * goes on only once each cancel has arrived, or the link has been severed.
 */
final class Cancellation {

    private final Canceller canceller;
    private final PhysicalConnection link;

    /** Null for a call that takes no cancel, and is only kept from hanging. */
    private final @Nullable Statement statement;

    private Clock.@Nullable Alarm backstop;
    private @Nullable CompletableFuture<Void> inFlight;
    private int sent;
    private boolean returned;
    private boolean givenUp;

    Cancellation(Canceller canceller, PhysicalConnection link, @Nullable Statement statement) {
        this.canceller = canceller;
        this.link = link;
        this.statement = statement;
    }

    /** Runs on the timer's thread. */
    synchronized void start() {
        backstop = canceller.policy().whenSilent(this::giveUp);
        queueCancel();
    }

    /** Runs on the timer's thread, in place of {@link #start()} where a cancel is known to be in vain. */
    synchronized void giveUp() {
        // With no cancel in flight, a call that has returned is no longer ours to stop.
        if (!givenUp && (!returned || inFlight != null)) {
            givenUp = true;
            if (inFlight != null) {
                inFlight.complete(null);
            }
            canceller.sever(link);
        }
    }

    /** Called once the driver has returned. Tells whether anything was done to the call. */
    boolean settle() {
        CompletableFuture<Void> pending;
        synchronized (this) {
            returned = true;
            pending = inFlight;
        }
        if (pending != null) {
            pending.join();
        }
        synchronized (this) {
            if (backstop != null) {
                backstop.cancel();
            }
            if (!givenUp) {
                return sent > 0;
            }
        }
        // Not left to the worker, which might get to it when the pool has lent the connection again.
        link.sever();
        return true;
    }

    private synchronized void queueCancel() {
        Statement running = statement;
        if (running != null && !returned && !givenUp) {
            canceller.cancel(() -> cancel(running));
        }
    }

    private void cancel(Statement running) {
        CompletableFuture<Void> arrival = new CompletableFuture<>();
        synchronized (this) {
            if (returned || givenUp) {
                return;
            }
            inFlight = arrival;
            sent++;
        }
        try {
            link.cancel(running, canceller.policy());
        } catch (SQLException | RuntimeException | LinkageError e) {
            // It may be on its way all the same.
            giveUp();
        }
        synchronized (this) {
            inFlight = null;
            if (!returned) {
                canceller.policy().repeat(sent, this::queueCancel);
            }
        }
        arrival.complete(null);
    }
}
