package io.github.deadline.internal.policy.retry;

import io.github.deadline.internal.budget.Step;
import java.util.concurrent.TimeUnit;

/** How fast a first-in, first-out queue moves, so that a wait that cannot fit is refused at once. */
public final class QueuePace {

    /** Slow to move, because places often come free in bunches. It starts at zero, and so errs towards waiting. */
    private static final double GAIN = 1.0 / 32;

    private static final long FORGOTTEN_AFTER = TimeUnit.SECONDS.toNanos(1);

    private int waiting;
    private long movedAt;
    private double nanosPerPlace;

    /** Joins the queue, unless those ahead will outlast {@code wait}. The first in line always may. */
    public synchronized boolean tryJoin(Step wait) {
        if (wait.isSheddable() && waiting * nanosPerPlace > wait.remainingNanos()) {
            return false;
        }
        if (waiting++ == 0) {
            if (wait.startNanos() - movedAt > FORGOTTEN_AFTER) {
                nanosPerPlace = 0;
            }
            movedAt = wait.startNanos();
        }
        return true;
    }

    /** Leaves the queue, from its head if {@code served}. */
    public synchronized void leave(Step wait, boolean served) {
        waiting--;
        if (served) {
            long now = wait.budget().request().runtime().clock().nanoTime();
            nanosPerPlace += (now - movedAt - nanosPerPlace) * GAIN;
            movedAt = now;
        }
    }
}
