package io.github.deadline.internal.policy.sql;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Clock;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * When one pool's cancels are repeated, and when a connection is closed in their place. Closing it fails whatever its
 * borrower does next, clean-up included, so that is kept for a server that has fallen silent. One that still answers
 * the pool's other cancels is only slow, as it is when many statements expire together.
 */
public final class CancelPolicy {

    /** A server that has answered no cancel for this long is taken to be behind a silent network. */
    public static final long SILENCE_NANOS = 500 * MILLISECOND;

    public static final int MOST_CANCELS = 3;

    /** One connection can be dead while the others answer. */
    private static final long LONGEST_NANOS = 3_000 * MILLISECOND;

    private static final long FIRST_REPEAT_NANOS = 50 * MILLISECOND;

    private final Clock clock;
    private final AtomicInteger kills = new AtomicInteger();
    private volatile long answeredAt;

    public CancelPolicy(Clock clock) {
        this.clock = clock;
        this.answeredAt = clock.nanoTime();
    }

    /** The server has answered a cancel. */
    public void answered() {
        answeredAt = clock.nanoTime();
    }

    /** A server that has just answered is sent a {@code KILL}. MariaDB can take two seconds over that. */
    public void killBegan() {
        kills.incrementAndGet();
    }

    public void killEnded() {
        kills.decrementAndGet();
    }

    /** A cancel that overtakes its statement is lost. So this runs {@code cancel} again, unless enough were sent. */
    public void repeat(int sent, Runnable cancel) {
        if (sent < MOST_CANCELS) {
            clock.arm(clock.nanoTime() + sent * FIRST_REPEAT_NANOS, cancel);
        }
    }

    /** Runs {@code giveUp} on the timer's thread, once a call that is due now has been waited for long enough. */
    public Clock.Alarm whenSilent(Runnable giveUp) {
        long now = clock.nanoTime();
        SilenceAlarm alarm = new SilenceAlarm(now + LONGEST_NANOS, giveUp);
        alarm.arm(now + SILENCE_NANOS);
        return alarm;
    }

    private final class SilenceAlarm implements Clock.Alarm {

        private final long latest;
        private final Runnable giveUp;
        private Clock.@Nullable Alarm next;
        private boolean cancelled;

        SilenceAlarm(long latest, Runnable giveUp) {
            this.latest = latest;
            this.giveUp = giveUp;
        }

        synchronized void arm(long at) {
            if (!cancelled) {
                next = clock.arm(at, this::check);
            }
        }

        private void check() {
            long now = clock.nanoTime();
            long heardAt = kills.get() > 0 ? now : answeredAt;
            long left = Math.min(heardAt + SILENCE_NANOS - now, latest - now);
            if (left > 0) {
                arm(now + left);
            } else {
                giveUp.run();
            }
        }

        @Override
        public synchronized void cancel() {
            cancelled = true;
            if (next != null) {
                next.cancel();
            }
        }
    }
}
