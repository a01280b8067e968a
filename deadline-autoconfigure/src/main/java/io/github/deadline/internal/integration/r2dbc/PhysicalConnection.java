package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.Dialect;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Clock;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.ValidationDepth;
import io.r2dbc.spi.Wrapped;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * One borrowed connection's line to the server. It stops statements there, and keeps the stop from reaching any other.
 *
 * <p>A cancel names a session, not a statement, and the drivers queue statements behind one that nobody listens to any
 * more. So while such an orphan may run, or a cancel is on its way, nothing else is sent and the pool does not get the
 * connection back. A cancel goes out only if all that may be running is due.
 */
final class PhysicalConnection {

    private static final Log LOG = LogFactory.getLog(PhysicalConnection.class);

    private static final Duration LONGEST_CANCEL = Duration.ofSeconds(5);
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(1);

    private final Connection physical;
    private final Driver driver;
    private final ConnectionFactory unpooled;
    private final CancelPolicy cancels;

    /** What the borrower has asked for while the line was not free. */
    private final Queue<Runnable> waiting = new ArrayDeque<>(2);

    private final List<Orphan> orphans = new ArrayList<>(0);
    private int running;
    private boolean cancelInFlight;
    private boolean revoking;
    private int cancelsSent;
    private Clock.@Nullable Alarm backstop;
    private @Nullable Runnable whenIdle;

    private volatile boolean severed;
    private volatile boolean retired;

    /** A statement that nobody listens to, and that may still be running. */
    final class Orphan {

        private boolean due;

        /** Has it cancelled on the server, as soon as that can hit nothing else. */
        void stop() {
            change(() -> due = true);
        }

        /** Runs {@code over} once the server has answered a question that is queued behind the statement. */
        void follow(Runnable over) {
            Runnable returned = () -> {
                over.run();
                change(() -> orphans.remove(this));
            };
            Disposable unused = Mono.defer(() -> Mono.from(physical.validate(ValidationDepth.REMOTE)))
                    .onErrorComplete()
                    .subscribe(null, null, returned);
        }
    }

    PhysicalConnection(Connection pooled, Driver driver, ConnectionFactory unpooled, CancelPolicy cancels) {
        Connection inner = pooled;
        while (inner instanceof Wrapped<?> wrapper
                && wrapper.unwrap() instanceof Connection next
                && !next.equals(inner)) {
            inner = next;
        }
        this.physical = inner;
        this.driver = driver;
        this.unpooled = unpooled;
        this.cancels = cancels;
    }

    Dialect dialect() {
        return driver.dialect();
    }

    boolean isAutoCommit() {
        return physical.isAutoCommit();
    }

    @Nullable
    String database() {
        return driver.database(physical);
    }

    @Nullable
    Mono<Void> introduction() {
        return driver.introduction(physical);
    }

    boolean reportsCancelledWrites(Form form) {
        return driver.reportsCancelledWrites(form);
    }

    /**
     * Holds the line for a cancel of the caller's write, which the result sends. It never severs the link, since only
     * the server can say whether the write applied. Null if anything else is on the line.
     */
    synchronized @Nullable Mono<Void> revocation(BooleanSupplier stillRuns) {
        if (running != 1 || !isFree() || severed) {
            return null;
        }
        revoking = true;
        return Mono.defer(() -> driver.revoke(physical, unpooled, stillRuns, cancels))
                .timeout(LONGEST_CANCEL)
                .doOnSuccess(nothing -> cancels.answered())
                .doOnError(failure -> {
                    LOG.debug("Could not cancel a write, so it is awaited", failure);
                    retired = true;
                })
                .onErrorComplete()
                .doOnTerminate(() -> change(() -> revoking = false));
    }

    /** Whether a cancel may still be on its way, so that the connection must serve no other borrower. */
    boolean isRetired() {
        return retired;
    }

    /** Runs {@code call} once the line is free. It must end with {@link #leave()} or {@link #leaveOrphan()}. */
    void enter(Runnable call) {
        change(() -> waiting.add(call));
    }

    void leave() {
        change(() -> running--);
    }

    /** The caller must {@link Orphan#follow} the result. */
    synchronized Orphan leaveOrphan() {
        Orphan orphan = new Orphan();
        orphans.add(orphan);
        running--;
        return orphan;
    }

    synchronized boolean isIdle() {
        return running == 0 && waiting.isEmpty() && isFree();
    }

    /** Runs {@code task} once nothing of this borrower's is left on the line. */
    void whenIdle(Runnable task) {
        change(() -> whenIdle = task);
    }

    boolean isSevered() {
        return severed;
    }

    /** Closes the socket, so that the server rolls back whatever is open and the pool drops the connection. */
    Mono<Void> sever() {
        return Mono.defer(() -> {
                    severed = true;
                    return Mono.from(physical.close()).timeout(LONGEST_CLOSE);
                })
                .onErrorComplete()
                .doOnTerminate(() -> change(() -> {
                    orphans.clear();
                    cancelInFlight = false;
                }));
    }

    /** Runs {@code giveUp} off the timer's thread, once a call that is due now has been waited for long enough. */
    Clock.Alarm whenSilent(Runnable giveUp) {
        return cancels.whenSilent(() -> ReactiveBudgets.offTheTimer(giveUp));
    }

    void repeat(int sent, Runnable cancel) {
        cancels.repeat(sent, () -> ReactiveBudgets.offTheTimer(cancel));
    }

    private boolean isFree() {
        return orphans.isEmpty() && !cancelInFlight && !revoking;
    }

    /** Changes the state under the lock, and then does outside it whatever that has made possible. */
    private void change(Runnable change) {
        Runnable next;
        synchronized (this) {
            change.run();
            next = next();
        }
        while (next != null) {
            next.run();
            synchronized (this) {
                next = next();
            }
        }
    }

    private @Nullable Runnable next() {
        if (!isFree()) {
            if (revoking || backstop != null || running > 0 || !orphans.stream().allMatch(orphan -> orphan.due)) {
                return null;
            }
            backstop = whenSilent(this::giveUpIfStopping);
            cancelsSent = 0;
            return this::cancel;
        }
        if (backstop != null) {
            backstop.cancel();
            backstop = null;
        }
        Runnable call = waiting.poll();
        if (call != null) {
            running++;
        } else if (running == 0) {
            call = whenIdle;
            whenIdle = null;
        }
        return call;
    }

    private void cancel() {
        int sent;
        synchronized (this) {
            // While the backstop is set nothing enters, so the orphans are still all that runs, and all due.
            if (backstop == null || orphans.isEmpty() || cancelInFlight || severed) {
                return;
            }
            cancelInFlight = true;
            sent = ++cancelsSent;
        }
        Disposable unused = Mono.defer(() -> driver.cancel(physical, unpooled, cancels))
                .timeout(LONGEST_CANCEL)
                .subscribe(null, this::cancelFailed, () -> {
                    cancels.answered();
                    repeat(sent, this::cancel);
                    change(() -> cancelInFlight = false);
                });
    }

    /** It may be on its way all the same. */
    private void cancelFailed(Throwable failure) {
        LOG.debug("Could not cancel a statement, so its connection is closed", failure);
        giveUpIfStopping();
    }

    private synchronized void giveUpIfStopping() {
        if (backstop != null) {
            giveUp();
        }
    }

    /** Severs the link, and holds the line until the socket is closed. */
    synchronized void giveUp() {
        if (!severed) {
            severed = true;
            orphans.add(new Orphan());
            ReactiveBudgets.offTheTimer(() -> BoundedConnection.inBackground(sever()));
        }
    }
}
