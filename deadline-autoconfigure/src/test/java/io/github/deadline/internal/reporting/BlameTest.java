package io.github.deadline.internal.reporting;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which phase an expiry blames, and what is kept of slow steps. */
class BlameTest {

    private static final StepRules POOL = StepRules.of(Phase.POOL);
    private static final StepRules SQL = StepRules.of(Phase.SQL);
    private static final StepRules REDIS = StepRules.of(Phase.HTTP).withPhaseName("redis");

    private final FakeClock clock = new FakeClock();
    private final Budget budget = TestBudgets.get(TestBudgets.runtime(clock), 1_000);
    private final RequestState request = budget.request();

    @Test
    void aSlowCacheIsBlamedAndNotTheStepAfterIt() {
        spend(budget, REDIS, 990, () -> "GET");

        DeadlineExceededException expiry = spend(budget, POOL, 10, () -> "pool").expired(null);
        request.abandon();

        assertThat(expiry).hasMessage("The budget of 1000 ms ran out in phase redis (redis 990 ms, pool 10 ms)");
        assertThat(expiry.phaseName()).isEqualTo("redis");
        assertThat(expiry.phase()).isEqualTo(Phase.POOL);
        assertThat(Outcome.of(request, 504)).isEqualTo(Outcome.TIMED_OUT_RUNNING);
        assertThat(request.timeSpent().behind(expiry).subject()).isEqualTo("GET");
    }

    @Test
    void aRefusalAtTheDoorIsExplainedByWhatHeldUpThoseAhead() {
        Budget earlier = TestBudgets.get(TestBudgets.runtime(clock), 1_000);
        spend(earlier, REDIS, 600, () -> "GET");
        request.timeSpent().queuesBehind(earlier.request().longestDelay());

        DeadlineExceededException refusal =
                budget.beginAnyway(StepRules.of(Phase.ARRIVAL)).refused();

        assertThat(refusal.phaseName()).isEqualTo("arrival");
        assertThat(request.timeSpent().causeOf(refusal).phaseName()).isEqualTo("redis");
        assertThat(request.timeSpent().causeOf(refusal).subject()).isEqualTo("GET");
    }

    @Test
    void aStepThatWasCutAfterAFairChanceKeepsTheBlame() {
        spend(budget, REDIS, 700, () -> "GET");

        assertThat(spend(budget, SQL, 300, () -> "select").expired(null).phaseName())
                .isEqualTo("sql");
    }

    @Test
    void aScopeIsNotBlamedOnWhatCameBeforeIt() {
        spend(budget, REDIS, 900, () -> "GET");

        assertThat(spend(budget.within(10 * MILLISECOND), SQL, 10, () -> "select")
                        .expired(null)
                        .phaseName())
                .isEqualTo("sql");
    }

    @Test
    void aLongWaitForTheContainerIsAQueueAndNoExpiryOnArrival() {
        request.timeSpent().add(Phase.ARRIVAL, null, 990 * MILLISECOND);
        clock.advanceMillis(990);

        assertThat(spend(budget, SQL, 10, () -> "select").expired(null).phaseName())
                .isEqualTo("arrival");
        request.abandon();
        assertThat(Outcome.of(request, 504)).isEqualTo(Outcome.TIMED_OUT_QUEUED);
    }

    @Test
    void quickStepsAreDescribedOnlyOnceTheyAddUp() {
        AtomicInteger described = new AtomicInteger();
        Supplier<String> subject = () -> "select " + described.incrementAndGet();

        IntStream.range(0, 24).forEach(query -> spend(budget, SQL, 10, subject));
        assertThat(described).hasValue(0);
        assertThat(request.longestDelay().site()).isNull();

        IntStream.range(0, 60).forEach(query -> spend(budget, SQL, 10, subject));
        assertThat(described).hasValue(1);
        assertThat(request.longestDelay().subject()).isEqualTo("select 1");
    }

    @Test
    void aRetryThatSucceedsIsNoFallback() {
        spend(budget.within(10 * MILLISECOND), REDIS, 10, () -> "GET").expired(null);
        assertThat(Outcome.of(request, 200)).isEqualTo(Outcome.DEGRADED);

        request.setbacks().called(true);

        assertThat(Outcome.of(request, 200)).isEqualTo(Outcome.ANSWERED);
    }

    @Test
    void aRetryOfAnotherCallLeavesAFallbackDegraded() {
        request.setbacks().rejectedBy("prices");

        request.setbacks().called(false);
        request.setbacks().called(true);

        assertThat(Outcome.of(request, 200)).isEqualTo(Outcome.DEGRADED);
    }

    private Step spend(Budget under, StepRules rules, long millis, Supplier<String> subject) {
        Step step = under.begin(rules);
        step.about(subject);
        clock.advanceMillis(millis);
        step.end();
        return step;
    }
}
