package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules.Cut;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** With a write grace set. {@link StopRulesTest} has what holds without one. */
class StepTest {

    private static final StepRules READ = StepRules.of(Phase.SQL);
    private static final StepRules CALL = new StepRules(Phase.HTTP, Cut.AT_DEADLINE, 1, UNLIMITED, 0, "stock");

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.withGrace(clock, new Events() {});
    private final Budget get = TestBudgets.get(runtime, 100);
    private final Budget post = TestBudgets.post(runtime, 100);
    private final AtomicInteger aborts = new AtomicInteger();

    @Test
    void withNoDeadlineNothingIsArmedOrForwarded() {
        Step step = armed(runtime.jobBudget(UNLIMITED), CALL);

        assertThat(step.isBounded()).isFalse();
        assertThat(step.forwarded()).isNull();
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void aStepIsCutAtTheDeadline() {
        clock.advanceMillis(30);
        assertCutAfter(armed(get, READ), 70);
    }

    @Test
    void anEndedStepLeavesNoAlarm() {
        assertThat(armed(get, READ).end()).isFalse();

        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void aLaterAbortActionRunsAtOnceOnAStepAlreadyCut() {
        Step step = armed(get, READ);
        clock.advanceMillis(100);

        step.onExpiry(aborts::incrementAndGet);

        assertThat(aborts).hasValue(2);
    }

    @Test
    void aSpentBudgetStartsNothing() {
        clock.advanceMillis(100);

        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(() -> get.begin(READ))
                .satisfies(expiry -> {
                    assertThat(expiry.phase()).isEqualTo(Phase.SQL);
                    assertThat(expiry.budget()).hasMillis(100);
                    assertThat(expiry.isRefusal()).isFalse();
                });
    }

    @Test
    void aStepCutAtItsShareNamesThatLength() {
        Step step = armed(get, new StepRules(Phase.HTTP, Cut.AT_DEADLINE, 0.6, UNLIMITED, 0, "stock"));
        clock.advanceMillis(60);

        assertThat(step.expired(null).budget()).hasMillis(60);
    }

    @Test
    void tooSmallABudgetIsRefusedEarly() {
        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(() -> get.begin(READ.withMin(101 * MILLISECOND)))
                .matches(DeadlineExceededException::isRefusal);
    }

    @Test
    void aCallForwardsItsShareLessTheReserve() {
        Step step = get.begin(new StepRules(Phase.HTTP, Cut.AT_DEADLINE, 0.6, UNLIMITED, 0, "stock"));
        clock.advanceMillis(10);

        assertThat(step.forwarded()).isEqualTo(new Forwarded(45 * MILLISECOND, false));
    }

    @Test
    void aCallWithUnderAMillisecondToGiveIsNotSent() {
        clock.advanceMillis(95);

        assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> get.begin(CALL));
    }

    @Test
    void anUnsafeCallForwardsTheRemainderButIsAwaitedForTheGrace() {
        Step step = armed(TestBudgets.post(runtime, 500), CALL.withCut(Cut.SENT_WRITE));

        assertThat(step.forwarded()).isEqualTo(new Forwarded(495 * MILLISECOND, false));
        assertCutAfter(step, 2_500);
    }

    @Test
    void aTimeoutGetsNoGraceAndNamesItself() {
        post.request().writes().declare();
        Step step = armed(post, CALL.withCut(Cut.SENT_WRITE).withTimeout(40 * MILLISECOND));

        assertCutAfter(step, 40);
        assertThat(step.expired(null).budget()).hasMillis(40);
    }

    @Test
    void afterALastingEffectEachStepGetsTheGraceFromItsOwnStart() {
        post.request().writes().declare();
        assertThat(post.begin(READ).remainingNanos()).isEqualTo(2_100 * MILLISECOND);
        clock.advanceMillis(60_000);

        Step step = armed(post, CALL.withMin(10_000 * MILLISECOND));

        assertThat(step.isSheddable()).isFalse();
        assertThat(step.forwarded()).isEqualTo(new Forwarded(1_995 * MILLISECOND, false));
        assertCutAfter(step, 2_000);
    }

    @Test
    void anEffectOnAnotherThreadLengthensARunningStep() {
        Step step = armed(post, READ);
        post.request().writes().declare();

        assertCutAfter(step, 2_100);
    }

    @Test
    void aWriteOfUnknownOutcomeEarnsTheGraceToo() {
        post.request().writes().started();
        post.request().writes().ended(Writes.Outcome.UNKNOWN);

        assertThat(post.request().writes().arePossible()).isTrue();
        assertCutAfter(armed(post, READ), 2_100);
    }

    @Test
    void aWriteInFlightIsNeverCut() {
        assertThat(post.begin(READ.withCut(Cut.NEVER)).isBounded()).isFalse();
    }

    @Test
    void aWholeRequestIsCutAtTheDeadlineOnlyIfItIsSafe() {
        StepRules whole = StepRules.of(Phase.HANDLER).withCut(Cut.WHOLE_REQUEST);
        assertThat(get.begin(whole).remainingNanos()).isEqualTo(100 * MILLISECOND);
        Step unsafe = armed(post, whole);
        assertThat(unsafe.remainingNanos()).isEqualTo(2_100 * MILLISECOND);

        post.request().writes().declare();
        clock.advanceMillis(60_000);

        assertThat(unsafe.isCut()).isFalse();
    }

    @Test
    void anEnclosingStepLetsTheWaitInsideItFailFirst() {
        Step outer = armed(get, READ.withCut(Cut.ENCLOSING));
        Step inner = armed(get, READ);

        clock.advanceMillis(100);

        assertThat(inner.isCut()).isTrue();
        assertCutAfter(outer, 20);
    }

    @Test
    void aWholeRequestOutwaitsATimeLimiterAndNamesIt() {
        Step whole = armed(get, StepRules.of(Phase.HANDLER).withCut(Cut.WHOLE_REQUEST));
        Step limiter = armed(get, StepRules.of(Phase.TIME_LIMITER).withCut(Cut.ENCLOSING));

        assertCutAfter(limiter, 100);
        assertCutAfter(whole, 40);
        assertThat(whole.expired(null).phase()).isEqualTo(Phase.TIME_LIMITER);
    }

    @Test
    void theDeadlineIsInertOnceTheResponseHasBegun() {
        AtomicBoolean begun = new AtomicBoolean();
        Budget budget = TestBudgets.request(
                runtime,
                new Origin() {
                    @Override
                    public String route() {
                        return "GET /stream";
                    }

                    @Override
                    public boolean hasResponseBegun() {
                        return begun.get();
                    }
                },
                100);
        Step step = armed(budget, READ);

        begun.set(true);
        clock.advanceMillis(60_000);

        assertThat(step.isCut()).isFalse();
        assertThat(budget.begin(CALL).forwarded()).isNull();
    }

    @Test
    void aFinishedRequestFreesItsLeftoversButNotFromTheirOwnScopes() {
        Budget scoped = get.within(500 * MILLISECOND);
        get.request().finish();

        assertThat(get.begin(READ).isBounded()).isFalse();
        assertCutAfter(armed(scoped, READ), 500);
    }

    @Test
    void workLeftByAnAbandonedRequestStaysExpiredEvenWithTimeLeft() {
        get.request().abandon();
        get.request().finish();

        assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> get.begin(READ));
        assertThat(get.protect(50 * MILLISECOND).begin(READ).remainingNanos()).isEqualTo(50 * MILLISECOND);
    }

    @Test
    void anAdvisoryBudgetIsForwardedAsSuchAndCutsNothing() {
        RequestState request = TestBudgets.get(runtime, 100).request();
        Budget advisory = Budget.ofRequest(request, UNLIMITED, 100 * MILLISECOND);
        clock.advanceMillis(500);

        Step step = advisory.begin(CALL);

        assertThat(step.isBounded()).isFalse();
        assertThat(step.forwarded()).isEqualTo(new Forwarded(MILLISECOND, true));
    }

    @Test
    void observeModeCutsNothingNotEvenATimeout() {
        Step step = TestBudgets.get(TestBudgets.observing(clock), 100).begin(CALL.withTimeout(50 * MILLISECOND));

        assertThat(step.isBounded()).isFalse();
        assertThat(step.isSheddable()).isFalse();
        assertThat(step.forwarded()).isEqualTo(new Forwarded(45 * MILLISECOND, true));
    }

    private Step armed(Budget budget, StepRules rules) {
        Step step = budget.begin(rules);
        step.onExpiry(aborts::incrementAndGet);
        return step;
    }

    private void assertCutAfter(Step step, long millis) {
        clock.advance(Duration.ofMillis(millis).minusNanos(1));
        assertThat(step.isCut()).isFalse();
        int before = aborts.get();
        clock.advance(Duration.ofNanos(1));
        assertThat(step.end()).isTrue();
        assertThat(aborts).hasValue(before + 1);
    }
}
