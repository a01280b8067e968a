package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Clock;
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
    private @Nullable Object awaited;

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

    /** Accounts for the time up to {@code now}, if the thread has spent it in one wait for a task's result. */
    @SuppressWarnings("ReferenceEquality") // Only the very same wait proves that nothing else was done meanwhile.
    void seenIfAwaitingTask(long now) {
        Object result = thread == null ? null : RequestThreads.awaitedBy(thread);
        if (thread == null || (result != null && (result == awaited || now - seenUntil < SUSPICIOUS))) {
            awaited = result;
            seen(now);
        }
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
