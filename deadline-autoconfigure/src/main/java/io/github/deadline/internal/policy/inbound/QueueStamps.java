package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/** Carries the moment at which a task joined a container's queue to the thread that runs it. */
public final class QueueStamps {

    private static final ThreadLocal<@Nullable Long> QUEUED_AT = new ThreadLocal<>();

    private final Clock clock;

    public QueueStamps(Clock clock) {
        this.clock = clock;
    }

    public Runnable stamp(Runnable task) {
        Long now = clock.nanoTime();
        return () -> {
            QUEUED_AT.set(now);
            try {
                task.run();
            } finally {
                clear();
            }
        };
    }

    /** When this thread's task was queued, on the runtime's clock. */
    public static @Nullable Long current() {
        return QUEUED_AT.get();
    }

    public static void clear() {
        QUEUED_AT.set(null);
    }
}
