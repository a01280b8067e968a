package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.RequestState.Spared;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import org.junit.jupiter.api.Test;

class ObserveModeTest {

    private static final StepRules QUERY = StepRules.of(Phase.SQL);

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.observing(clock);
    private final Budget budget = TestBudgets.get(runtime, 100);

    @Test
    void aRequestWithinItsBudgetIsNotMarked() {
        spend(QUERY, 99);

        assertThat(budget.request().spared()).isNull();
        assertThat(budget.overrunAt(clock.nanoTime())).isZero();
    }

    @Test
    void theFirstStepThatWouldHaveBeenCutIsRecorded() {
        spend(StepRules.of(Phase.POOL), 60);
        spend(QUERY, 60);
        spend(call("stock"), 10);
        budget.request().finish();

        assertThat(budget.request().spared()).isEqualTo(new Spared(Phase.SQL, false));
        assertThat(budget.overrunAt(clock.nanoTime())).isEqualTo(30 * MILLISECOND);
        assertThat(budget.request().describeTime()).isEqualTo("pool 60 ms, sql 60 ms, http stock 10 ms");
    }

    @Test
    void anEarlyRefusalIsToldFromACut() {
        spend(QUERY.withMin(500 * MILLISECOND), 1);

        assertThat(budget.request().spared()).isEqualTo(new Spared(Phase.SQL, true));
    }

    @Test
    void aStepThatTheGraceWouldHaveCoveredIsNotMarked() {
        budget.request().writes().declare();
        spend(QUERY, 1_000);

        assertThat(budget.request().spared()).isNull();
    }

    @Test
    void aDependencyHasItsOwnMode() {
        runtime.modes().setDependency("stock", true);

        assertThat(budget.begin(call("stock")).remainingNanos()).isEqualTo(100 * MILLISECOND);
        assertThat(budget.begin(call("prices")).isBounded()).isFalse();
    }

    @Test
    void aSwitchAppliesToNewRequestsAndReplacesNarrowerModes() {
        runtime.modes().setDependency("stock", false);
        runtime.modes().setEverywhere(true);

        assertThat(budget.isEnforced()).isFalse();
        assertThat(TestBudgets.get(runtime, 100).begin(call("stock")).isBounded())
                .isTrue();

        runtime.modes().reset();
        assertThat(TestBudgets.get(runtime, 100).isEnforced()).isFalse();
    }

    @Test
    void anyNumberOfDependenciesTakesBoundedRoom() {
        for (int i = 0; i < 1_000; i++) {
            spend(call("host-" + i), 1);
        }

        assertThat(budget.request().timeParts()).hasSizeLessThan(20);
        assertThat(budget.request().describeTime()).endsWith("http 984 ms");
    }

    private static StepRules call(String dependency) {
        return new StepRules(Phase.HTTP, StepRules.Cut.AT_DEADLINE, 1, UNLIMITED, 0, dependency);
    }

    private void spend(StepRules rules, long millis) {
        Step step = budget.begin(rules);
        clock.advanceMillis(millis);
        step.end();
    }
}
