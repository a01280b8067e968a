package io.github.deadline.internal.budget;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class BudgetPropertiesTest {

    @Property(seed = "1")
    void nestedScopesLeaveTheSmallestLimitWhereverTheClockStands(
            @ForAll long origin,
            @ForAll @LongRange(max = 100_000) long millis,
            @ForAll @Size(max = 8) List<Long> scopeSeconds) {
        FakeClock clock = new FakeClock(origin);
        Budget budget = TestBudgets.get(TestBudgets.runtime(clock), millis);
        long expected = millis * Nanos.MILLISECOND;

        for (long seconds : scopeSeconds) {
            long nanos = Nanos.of(Duration.ofSeconds(seconds));
            budget = budget.within(nanos);
            clock.advanceMillis(7);
            expected = Math.min(expected, nanos) - 7 * Nanos.MILLISECOND;

            assertThat(budget.remainingAt(clock.nanoTime())).isEqualTo(expected);
        }
    }

    @Property(seed = "2")
    void aShareNeverExtendsADeadline(
            @ForAll long origin,
            @ForAll @LongRange(max = 10_000) long millis,
            @ForAll @LongRange(max = 20_000) long spent,
            @ForAll @DoubleRange(min = 0.01, max = 1) double share) {
        FakeClock clock = new FakeClock(origin);
        Budget budget = TestBudgets.get(TestBudgets.runtime(clock), millis);
        clock.advanceMillis(spent);
        long whole = budget.remainingAt(clock.nanoTime());

        long part = budget.withinShare(share).remainingAt(clock.nanoTime());

        assertThat(part).isEqualTo(whole <= 0 ? whole : (long) (whole * share));
    }
}
