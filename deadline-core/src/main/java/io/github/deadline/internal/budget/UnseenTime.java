package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Clock;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The time that one thread of a handler spends between the steps that the starter sees. Its owner guards it. */
final class UnseenTime {

    /** A stretch of this length looks like a call through a vendor's SDK. */
    static final long SUSPICIOUS = 20 * MILLISECOND;

    /** Reading a thread's processor time is a system call, so quick steps share one reading. */
    private static final long READING_LASTS = SUSPICIOUS / 4;

    private final Clock clock;
    private final @Nullable Thread thread;
    private long seenUntil;
    private long readAt;
    private long computed;

    /** {@code thread} is null for work that moves between threads. */
    UnseenTime(Clock clock, @Nullable Thread thread, long now) {
        this.clock = clock;
        this.thread = thread;
        this.seenUntil = now;
        this.readAt = now;
        this.computed = computed();
    }

    /** Accounts for the time up to {@code until}. */
    void seen(long until) {
        if (until - seenUntil > 0) {
            seenUntil = until;
        }
        if (until - readAt > READING_LASTS) {
            readAt = until;
            computed = computed();
        }
    }

    /** Whether the work runs on no thread of its own, so that it does nothing while its tasks or steps run. */
    boolean isAsynchronous() {
        return thread == null;
    }

    /** Whether a step that ends now has kept the thread from other work: it ends there, or under block(). */
    boolean wasBlocked() {
        if (thread == null || thread.equals(Thread.currentThread())) {
            return true;
        }
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null && blocker.getClass().getNestHost() == CountDownLatch.class;
    }

    /** Whether the stretch up to {@code now} is long. Computing, as a cold JVM does, sends nothing anywhere. */
    boolean isSuspicious(long now) {
        long stretch = now - seenUntil;
        return stretch >= SUSPICIOUS && stretch - (computed() - computed) >= SUSPICIOUS / 2;
    }

    private long computed() {
        return thread == null ? 0 : clock.processorNanos(thread);
    }
}
