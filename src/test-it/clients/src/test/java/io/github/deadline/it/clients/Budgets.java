package io.github.deadline.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import java.time.Duration;
import java.util.function.Supplier;

/** Runs calls under a budget. The margins are wide: the callees of these tests would wait for ever. */
final class Budgets {

    static final Duration SHORT = Duration.ofSeconds(1);
    static final Duration AMPLE = Duration.ofSeconds(60);
    static final Duration MARGIN = Duration.ofSeconds(4);

    private Budgets() {}

    static <T> T within(Duration budget, Supplier<T> call) {
        try (DeadlineScope scope = Deadlines.within(budget)) {
            return call.get();
        }
    }

    static Throwable assertCut(Supplier<?> call) {
        return assertCutAfter(SHORT, call);
    }

    /** Asserts that {@code call}, under a short budget, fails with an expiry and not before {@code limit}. */
    static Throwable assertCutAfter(Duration limit, Supplier<?> call) {
        long start = System.nanoTime();
        Throwable failure = catchThrowable(() -> within(SHORT, call));
        Duration took = Duration.ofNanos(System.nanoTime() - start);

        assertThat(Thread.interrupted()).as("interrupted").isFalse();
        assertThat(failure).isNotNull().matches(Deadlines::isExceeded, "an expiry");
        assertThat(took).isBetween(limit, limit.plus(MARGIN));
        return failure;
    }
}
