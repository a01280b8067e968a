package io.github.deadline;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DeadlinesTest {

    private static final Duration USUAL = Duration.ofSeconds(30);

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime defaults = BudgetRuntime.withDefaults(clock, new Events() {});

    @AutoClose
    private final AutoCloseable installation = TestBudgets.runtime(clock).install();

    @AutoClose("shutdownNow")
    private final ExecutorService pool = Executors.newSingleThreadExecutor();

    @Test
    void absentIsNotZero() {
        assertThat(Deadlines.current()).isEmpty();
        assertThatNoException().isThrownBy(Deadlines::check);

        try (var scope = Deadlines.within(Duration.ZERO)) {
            assertThat(Deadlines.current().orElseThrow().isExpired()).isTrue();
            assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(Deadlines::check);
        }
    }

    @Test
    void aReadsTimeoutIsWhatRemainsAndALateReadIsNotMade() {
        assertThat(Deadlines.timeout(USUAL)).isEqualTo(USUAL);

        try (var request = ThreadScope.open(TestBudgets.get(defaults, 300))) {
            clock.advanceMillis(100);
            assertThat(Deadlines.timeout(USUAL)).isEqualTo(ofMillis(200));
            assertThat(Deadlines.timeout(ofMillis(50))).isEqualTo(ofMillis(50));

            clock.advanceMillis(200);
            assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> Deadlines.timeout(USUAL));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> Deadlines.timeout(Duration.ZERO));
    }

    @Test
    void aRequestThatHasWrittenKeepsItsUsualTimeoutAndStillSeesThatItIsLate() {
        try (var request = ThreadScope.open(TestBudgets.get(defaults, 300))) {
            Deadlines.declareEffect();
            assertThat(Deadlines.timeout(USUAL)).isEqualTo(USUAL);

            clock.advanceMillis(5_000);
            assertThat(Deadlines.timeout(USUAL)).isEqualTo(USUAL);
            assertThat(remaining()).contains(Duration.ZERO);
        }
    }

    @Test
    void aCallersBudgetDoesNotChooseWhereAnUnsafeHandlerStops() {
        Budget post = TestBudgets.post(defaults, 10);
        post.request().handler().begin(true);

        try (var request = ThreadScope.open(post)) {
            clock.advanceMillis(11);
            assertThat(Deadlines.timeout(USUAL)).isEqualTo(USUAL);
        } finally {
            post.request().finish();
        }
    }

    @Test
    void theApplicationsOwnScopeGivesATimeoutItsGraceAfterAWrite() {
        try (var scope = Deadlines.within(ofMillis(300))) {
            Deadlines.declareEffect();
            clock.advanceMillis(5_000);

            assertThat(Deadlines.timeout(USUAL)).isEqualTo(ofMillis(2_000));
        }
    }

    @Test
    void scopesOnlyTightenAndCloseInOrder() {
        try (var outer = Deadlines.within(ofMillis(100))) {
            try (var longer = Deadlines.within(ChronoUnit.FOREVER.getDuration())) {
                assertThat(remaining()).contains(ofMillis(100));
            }
            try (var half = Deadlines.withinShare(0.5)) {
                clock.advanceMillis(10);
                assertThat(remaining()).contains(ofMillis(40));
            }
            assertThat(remaining()).contains(ofMillis(90));
        }
        assertThat(remaining()).isEmpty();
    }

    @Test
    void aShareOfNoDeadlineIsNoDeadline() {
        try (var scope = Deadlines.withinShare(0.5)) {
            assertThat(remaining()).isEmpty();
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Deadlines.withinShare(60))
                .withMessageContaining("60");
    }

    @Test
    void detachedAndProtectedWorkOutlivesTheDeadline() {
        try (var outer = Deadlines.within(ofMillis(100))) {
            clock.advanceMillis(200);
            try (var detached = Deadlines.detached()) {
                assertThat(remaining()).isEmpty();
            }
            try (var cleanUp = Deadlines.protect(ofMillis(500))) {
                assertThat(remaining()).contains(ofMillis(500));
            }
            assertThat(remaining()).contains(Duration.ZERO);
        }
    }

    @Test
    void aDeclaredEffectLetsTheWorkFinishButHidesNoExpiry() {
        try (var scope = Deadlines.within(ofMillis(100))) {
            Deadlines.declareEffect();
            clock.advanceMillis(60_000);

            assertThatNoException().isThrownBy(Deadlines::check);
            assertThat(remaining()).contains(Duration.ZERO);
        }
    }

    @Test
    void anExecutorCarriesTheDeadlineAndKeepsNone() throws Exception {
        try (var scope = Deadlines.within(ofMillis(100))) {
            assertThat(CompletableFuture.supplyAsync(DeadlinesTest::remaining, Deadlines.carrying(pool))
                            .get())
                    .contains(ofMillis(100));
        }
        assertThat(pool.submit(DeadlinesTest::remaining).get()).isEmpty();
    }

    @Test
    void aCallableThatExpiredInTheQueueDoesNotRun() {
        Callable<String> task;
        try (var scope = Deadlines.within(ofMillis(100))) {
            task = Deadlines.carry(() -> "ran");
        }
        clock.advanceMillis(100);

        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(task::call)
                .matches(expiry -> expiry.phase() == Phase.EXECUTOR);
    }

    @Test
    void aScopeClosedOnAnotherThreadLeavesNoBudgetBehind() throws Exception {
        var scope = Deadlines.within(ofMillis(100));
        pool.submit(scope::close).get();

        assertThat(Deadlines.current()).isEmpty();
    }

    @Test
    void scopesThatAreClosedOutOfOrderLeaveNoBudgetBehind() {
        var first = Deadlines.within(ofMillis(200));
        var second = Deadlines.within(ofMillis(100));
        first.close();
        second.close();

        assertThat(Deadlines.current()).isEmpty();
    }

    @Test
    void aScopeEndsAfterAFrameworkHasHiddenAndRestoredIt() {
        try (var around = Deadlines.within(ofMillis(60_000))) {
            var propagated = ThreadScope.current();
            try (var worker = ThreadScope.open(null)) {
                ThreadScope.set(propagated);
                try (var scope = Deadlines.within(ofMillis(100))) {
                    var saved = ThreadScope.current();
                    ThreadScope.set(null);
                    ThreadScope.set(saved);
                }
                assertThat(ThreadScope.current()).isSameAs(propagated);
                ThreadScope.set(null);
                assertThat(Deadlines.current()).isEmpty();
            }
        }
    }

    @Test
    void aFrameworkDoesNotRestoreAScopeThatWasClosedMeanwhile() throws Exception {
        var scope = Deadlines.within(ofMillis(100));
        var saved = ThreadScope.current();
        ThreadScope.set(null);
        pool.submit(scope::close).get();
        ThreadScope.set(saved);

        assertThat(Deadlines.current()).isEmpty();
    }

    @Test
    void anExpiryIsFoundAnywhereInACauseChain() {
        var expiry = Expiries.expired(Phase.HTTP, ofMillis(1), "", null);
        var first = new IOException();
        first.initCause(new IllegalStateException(first));

        assertThat(Deadlines.isExceeded(new IllegalStateException(new IOException(expiry))))
                .isTrue();
        assertThat(Deadlines.isExceeded(first)).isFalse();
        assertThat(Deadlines.isExceeded(null)).isFalse();
    }

    private static Optional<Duration> remaining() {
        return Deadlines.current().map(Deadline::remaining);
    }
}
