package io.github.deadline.internal.policy.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.ManualClock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PoolPolicyTests {

    private final ManualClock clock = new ManualClock(0);
    private final List<String> reports = new ArrayList<>();
    private final BudgetRuntime runtime = BudgetRuntime.withDefaults(clock, new Events() {
        @Override
        public void poolWaited(String pool, long waitNanos, PoolOutcome outcome) {
            reports.add(outcome + " after " + waitNanos / Nanos.MILLISECOND);
        }

        @Override
        public void poolReleased(String pool, Budget budget, long holdNanos, long sqlNanos) {
            reports.add("held for " + holdNanos / Nanos.MILLISECOND + ", late by "
                    + budget.overrunAt(clock.nanoTime()) / Nanos.MILLISECOND);
        }
    });
    private final PoolPolicy policy =
            new PoolPolicy("orders", new FullPool(0, 1, 1, Nanos.UNLIMITED, false), runtime, null);

    @Test
    void aLoanReportsItsWaitAndItsLengthOnce() {
        PoolWait wait = policy.begin(TestBudgets.get(runtime, 1_000));
        pass(30);
        wait.end();
        wait.acquired();
        pass(50);
        wait.released(0);

        assertThat(reports).containsExactly("ACQUIRED after 30", "held for 50, late by 0");
    }

    @Test
    void aBorrowThatMayNotBeginIsReportedAsATimeout() {
        Budget budget = TestBudgets.get(runtime, 100);
        Budget own = budget.within(10 * Nanos.MILLISECOND);
        pass(20);

        assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> policy.begin(own));
        assertThat(reports).containsExactly("TIMED_OUT after 0");
    }

    @Test
    void aCleanUpWaitsWithNoLimitAndItsLoanStillCountsAsLate() {
        Budget budget = TestBudgets.get(runtime, 100);
        Step read = budget.begin(StepRules.of(Phase.SQL));
        pass(100);
        read.expired(null);

        PoolWait wait = policy.beginForAnyPurpose(budget);
        assertThat(wait.step().isBounded()).isFalse();
        wait.end();
        wait.acquired();
        pass(40);
        wait.releasedUnwatched(0);

        assertThat(reports).endsWith("held for 40, late by 40");
    }

    private void pass(long millis) {
        clock.advance(Duration.ofMillis(millis));
    }

    private record FullPool(int waiting, int active, int size, long timeoutNanos, boolean isClosed)
            implements PoolPolicy.Pool {}
}
