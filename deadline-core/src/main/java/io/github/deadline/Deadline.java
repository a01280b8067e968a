package io.github.deadline;

import io.github.deadline.internal.time.Clock;
import java.time.Duration;

/** A moment on the monotonic clock by which work should be done. Immutable; changes to the wall clock leave it be. */
public final class Deadline {

    private final Clock clock;
    private final long atNanos;

    Deadline(Clock clock, long atNanos) {
        this.clock = clock;
        this.atNanos = atNanos;
    }

    /** The time left, or zero once the deadline has passed. */
    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, atNanos - clock.nanoTime()));
    }

    /** Whether the deadline has passed. */
    public boolean isExpired() {
        return atNanos - clock.nanoTime() <= 0;
    }

    @Override
    public String toString() {
        return "Deadline[" + remaining().toMillis() + " ms left]";
    }
}
