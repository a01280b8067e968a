package io.github.deadline.internal.reporting;

import io.github.deadline.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/** Lets a few things through each second: in overload, reporting every request would add to the load. */
final class RateLimit {

    private final Clock clock;
    private final int perSecond;
    private long secondStart;
    private int taken;
    private long skipped;

    RateLimit(Clock clock, int perSecond) {
        this.clock = clock;
        this.perSecond = perSecond;
        this.secondStart = clock.nanoTime();
    }

    synchronized void skip() {
        skipped++;
    }

    /** How many were skipped before this one, or -1 if it is to be skipped too. */
    synchronized long take() {
        long now = clock.nanoTime();
        if (now - secondStart >= TimeUnit.SECONDS.toNanos(1)) {
            secondStart = now;
            taken = 0;
        }
        if (taken == perSecond) {
            skipped++;
            return -1;
        }
        taken++;
        long before = skipped;
        skipped = 0;
        return before;
    }
}
