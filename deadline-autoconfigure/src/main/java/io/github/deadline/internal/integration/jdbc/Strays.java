package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Severed MySQL sessions whose statements may still run, because no new connection reached their server, as at its
 * connection limit. The next connection to get there stops them, be it the pool's or the {@link Canceller}'s. Nobody
 * uses such a session again, so a late kill is safe.
 */
final class Strays {

    private static final int MOST = 256;

    /** Bounds what one borrower does for others. */
    private static final int MOST_AT_ONCE = 8;

    private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Clock clock;
    private final Queue<Stray> strays = new ConcurrentLinkedQueue<>();

    private record Stray(KillTarget target, long since) {}

    Strays(Clock clock) {
        this.clock = clock;
    }

    void add(KillTarget target) {
        if (target.isUnmistakable() && strays.size() < MOST) {
            strays.add(new Stray(target, clock.nanoTime()));
        }
    }

    /** Hands over some that are on the same server as {@code session}. Each is handed over once. */
    List<KillTarget> takeBeside(KillTarget session) {
        if (strays.isEmpty()) {
            return List.of();
        }
        dropOld();
        List<KillTarget> taken = new ArrayList<>();
        for (Stray stray : List.copyOf(strays)) {
            if (taken.size() < MOST_AT_ONCE && stray.target.sharesServerWith(session) && strays.remove(stray)) {
                taken.add(stray.target);
            }
        }
        return taken;
    }

    @Nullable
    KillTarget oldest() {
        dropOld();
        Stray oldest = strays.peek();
        return oldest == null ? null : oldest.target;
    }

    void remove(KillTarget target) {
        strays.removeIf(stray -> stray.target.equals(target));
    }

    private void dropOld() {
        long now = clock.nanoTime();
        strays.removeIf(stray -> now - stray.since > KEPT_NANOS);
    }
}
