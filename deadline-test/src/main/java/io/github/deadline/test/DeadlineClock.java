package io.github.deadline.test;

import io.github.deadline.internal.time.ManualClock;

/**
 * The time that deadlines see under {@link WithFakeClock}. It stands still until {@code advance} moves it, which also
 * ends the statements, calls and other waits whose deadline it passes.
 */
public final class DeadlineClock extends ManualClock {

    DeadlineClock() {
        super(0);
    }
}
