package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.integration.jdbc.KillTarget.Reach;
import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.support.instrument.Workers;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The threads that stop one data source's statements. Each source has its own, so that a silent database holds up no
 * other's cancels; and severing has its own, because it is needed when all cancels hang.
 */
final class Canceller {

    /** Each cancel opens a connection, so this also bounds what expiries add to a database's load. */
    static final int THREADS = 8;

    private static final int MOST_QUEUED = 4096;

    /** How often a full server is asked for one connection, however many strays it has. */
    private static final long RETRY_NANOS = 500 * Nanos.MILLISECOND;

    private final Clock clock;
    private final Executor cancels;
    private final Executor severs;
    private final Strays strays;
    private final CancelPolicy policy;
    private final AtomicBoolean retryDue = new AtomicBoolean();

    Canceller(Clock clock) {
        this(clock, Workers.create("cancel", THREADS, new LinkedBlockingQueue<>(MOST_QUEUED)), new Aborts("sever"));
    }

    Canceller(Clock clock, Executor cancels, Executor severs) {
        this.clock = clock;
        this.cancels = cancels;
        this.severs = severs;
        this.strays = new Strays(clock);
        this.policy = new CancelPolicy(clock);
    }

    CancelPolicy policy() {
        return policy;
    }

    Clock.Alarm after(long nanos, Runnable task) {
        return clock.arm(clock.nanoTime() + nanos, task);
    }

    void cancel(Runnable task) {
        offer(cancels, task);
    }

    void sever(PhysicalConnection link) {
        offer(severs, link::severUnderCall);
    }

    /** MySQL goes on with the statement of a closed connection until it has something to send. */
    void stopStray(KillTarget stray) {
        cancel(() -> {
            Reach reach = stray.stopIfPresent(strays);
            if (reach != Reach.REACHED) {
                strays.add(stray);
            }
            if (reach == Reach.FULL) {
                retryLater();
            }
        });
    }

    /** When strays hold all of the pool's places on the server, no borrower comes that could stop them. */
    private void retryLater() {
        if (retryDue.compareAndSet(false, true)) {
            after(RETRY_NANOS, () -> {
                retryDue.set(false);
                cancel(this::retry);
            });
        }
    }

    /** It gives up on a server that does not answer, since broken handshakes can get a client's host blocked. */
    private void retry() {
        KillTarget stray = strays.oldest();
        if (stray != null && stray.stopIfPresent(strays) != Reach.MISSED) {
            retryLater();
        }
    }

    Strays strays() {
        return strays;
    }

    private static void offer(Executor executor, Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException e) {
            // A cancel that is never sent ends in a sever, and the statement's own thread repeats a sever.
        }
    }
}
