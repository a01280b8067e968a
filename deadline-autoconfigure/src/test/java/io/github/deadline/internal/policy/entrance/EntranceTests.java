package io.github.deadline.internal.policy.entrance;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.entrance.Entrance.Ticket;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.EntranceLimits;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EntranceTests {

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);
    private Entrance entrance;

    @Test
    void refusesAtOnceWhenFullAndNoWaitIsAllowed() {
        open(1, 0);
        assertThat(enter().decision()).isCompletedWithValue(true);
        Ticket second = enter();
        assertThat(second.decision()).isCompletedWithValue(false);
        assertThat(second.refusal()).isInstanceOfSatisfying(DeadlineExceededException.class, refusal -> {
            assertThat(refusal.phase()).isEqualTo(Phase.ARRIVAL);
            assertThat(refusal.isRefusal()).isTrue();
        });
        second.close();
        assertThat(entrance.state()).extracting("active", "refused").containsExactly(1, 1L);
    }

    @Test
    void handsAFreedPlaceToTheLongestWaiterOnce() {
        open(1, 100);
        Ticket running = enter();
        Ticket first = enter();
        Ticket second = enter();
        running.close();
        running.close();
        assertThat(first.decision()).isCompletedWithValue(true);
        assertThat(second.decision()).isNotDone();
        assertThat(clock.pendingAlarms()).isOne();
    }

    @Test
    void observeModeCountsRequestsAndRefusesNone() {
        open(1, 0);
        enter();
        Budget observed = TestBudgets.observing(clock).currentBudget();
        assertThat(entrance.enter(observed).decision()).isCompletedWithValue(true);
        assertThat(observed.request().spared()).isEqualTo(new RequestState.Spared(Phase.ARRIVAL, true));
        assertThat(entrance.state().active()).isEqualTo(2);
    }

    @Test
    void refusesAfterMaxWait() {
        open(1, 100);
        enter();
        Ticket waiter = enter();
        clock.advanceMillis(99);
        assertThat(waiter.decision()).isNotDone();
        clock.advanceMillis(1);
        assertThat(waiter.decision()).isCompletedWithValue(false);
    }

    @Test
    void spendsAtMostHalfOfTheBudgetWaiting() {
        open(1, 1000);
        enter();
        Ticket waiter = entrance.enter(TestBudgets.get(runtime, 200));
        clock.advanceMillis(99);
        assertThat(waiter.decision()).isNotDone();
        clock.advanceMillis(1);
        assertThat(waiter.decision()).isCompletedWithValue(false);
    }

    @Test
    void boundsTheQueueAndForgetsAWaiterThatLeaves() {
        open(1, 100);
        enter();
        Ticket leaver = enter();
        enter();
        assertThat(enter().decision()).isCompletedWithValue(false);
        leaver.close();
        assertThat(entrance.state()).extracting("active", "waiting").containsExactly(1, 1);
        assertThat(clock.pendingAlarms()).isOne();
    }

    @Test
    void aLoweredLimitLetsRunningRequestsFinishAndAdmitsNoMore() {
        open(2, 100);
        Ticket first = enter();
        Ticket second = enter();
        change(1, 5);
        Ticket waiter = enter();
        first.close();
        assertThat(waiter.decision()).isNotDone();
        second.close();
        assertThat(waiter.decision()).isCompletedWithValue(true);
    }

    @Test
    void liftingTheLimitAdmitsEveryWaiter() {
        open(1, 100);
        enter();
        Ticket waiter = enter();
        change(null, 5);
        assertThat(waiter.decision()).isCompletedWithValue(true);
        assertThat(entrance.isLimited()).isFalse();
    }

    @Test
    void aRaisedLimitRampsUpInStepsAndThenRests() {
        open(10, 0);
        change(22, 5);
        assertThat(Stream.generate(() -> limitAfterWaitsOf(0)).limit(4)).containsExactly(15, 20, 22, 22);
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void theRampHoldsBackUntilPoolWaitHasFallenAgain() {
        open(10, 0);
        change(100, 5);
        assertThat(Stream.of(4, 5, 40, 40, 30).map(this::limitAfterWaitsOf)).containsExactly(15, 20, 20, 20, 20);
        assertThat(entrance.state().holdingBack()).isTrue();
        assertThat(limitAfterWaitsOf(5)).isEqualTo(25);
    }

    @Test
    void theRampHoldsBackWhileAPoolRefuses() {
        open(10, 0);
        change(100, 5);
        limitAfterWaitsOf(0);
        entrance.poolWaited("pool", 0, PoolOutcome.REFUSED);
        assertThat(limitAfterWaitsOf(0)).isEqualTo(15);
    }

    @Test
    void aBusyHealthyPoolDoesNotHideAStrainedOne() {
        open(10, 0);
        change(100, 5);
        limitAfterWaitsOf(0);
        for (int i = 0; i < 1000; i++) {
            entrance.poolWaited("pool", 0, PoolOutcome.ACQUIRED);
        }
        entrance.poolWaited("reports", 50 * Nanos.MILLISECOND, PoolOutcome.ACQUIRED);
        assertThat(limitAfterWaitsOf(0)).isEqualTo(15);
    }

    @Test
    void aLaterChangeEndsTheRamp() {
        open(10, 0);
        change(100, 5);
        change(3, 5);
        assertThat(limitAfterWaitsOf(0)).isEqualTo(3);
    }

    @Test
    void neverExceedsTheLimitOrLeaksAPlaceUnderContention() {
        BudgetRuntime real = TestBudgets.runtime(Clock.system());
        entrance = new Entrance(real.clock(), limits(2, Duration.ofMillis(1), 0));
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Runnable caller = () -> {
            for (int i = 0; i < 2000; i++) {
                try (Ticket ticket = entrance.enter(real.currentBudget())) {
                    if (i % 7 != 0 && ticket.decision().join()) {
                        most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                        inside.decrementAndGet();
                    }
                }
            }
        };
        CompletableFuture.allOf(Stream.generate(
                                () -> CompletableFuture.runAsync(caller, run -> new Thread(run).start()))
                        .limit(6)
                        .toArray(CompletableFuture[]::new))
                .join();
        assertThat(most.get()).isBetween(1, 2);
        assertThat(entrance.state()).extracting("active", "waiting").containsExactly(0, 0);
    }

    private void open(int maxConcurrent, long maxWaitMillis) {
        entrance = new Entrance(clock, limits(maxConcurrent, Duration.ofMillis(maxWaitMillis), 0));
    }

    private void change(Integer maxConcurrent, int rampStep) {
        entrance.change(old -> limits(maxConcurrent, old.maxWait(), rampStep));
    }

    private static EntranceLimits limits(Integer maxConcurrent, Duration maxWait, int rampStep) {
        return new EntranceLimits(maxConcurrent, maxWait, 2, rampStep, Duration.ofSeconds(1));
    }

    private Ticket enter() {
        return entrance.enter(runtime.currentBudget());
    }

    private Integer limitAfterWaitsOf(int millis) {
        entrance.poolWaited("pool", millis * Nanos.MILLISECOND, PoolOutcome.ACQUIRED);
        clock.advanceMillis(1000);
        return entrance.state().limit();
    }
}
