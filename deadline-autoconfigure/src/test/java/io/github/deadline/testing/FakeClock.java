package io.github.deadline.testing;

import io.github.deadline.internal.time.ManualClock;
import java.time.Duration;
import java.util.function.LongSupplier;

/** The clock of this module's tests. */
public final class FakeClock extends ManualClock {

    private LongSupplier busyNanos = () -> 0;

    /** Starts just short of overflow, so that most tests cross it. */
    public FakeClock() {
        this(Long.MAX_VALUE - Duration.ofMillis(50).toNanos());
    }

    public FakeClock(long origin) {
        super(origin);
    }

    public void measureProcessorsWith(LongSupplier busyNanos) {
        this.busyNanos = busyNanos;
    }

    @Override
    public long busyNanos() {
        return busyNanos.getAsLong();
    }

    public void advanceMillis(long millis) {
        advance(Duration.ofMillis(millis));
    }
}
