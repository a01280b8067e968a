package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.HeaderBudgets;
import io.github.deadline.testing.TestBudgets;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A route takes 400 ms, and some callers give it less. */
class CallersCostTests {

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);
    private final Gate gate = Admission.withMaxWaiters(clock, 10).openPool("pool", () -> 1, () -> false);

    @ParameterizedTest
    @ValueSource(longs = {5, 390})
    void requestsThatTheirCallersCutLeaveTheRoutesEstimatesAsTheyWere(long callersMillis) {
        for (int request = 0; request < 20; request++) {
            hold(TestBudgets.get(runtime, 3_000), 400);
        }
        Lane lane = hold(TestBudgets.get(runtime, 3_000), 400);

        for (int request = 0; request < 50; request++) {
            hold(HeaderBudgets.fromCaller(runtime, callersMillis), callersMillis);
        }
        // An estimate fades while it has no sample.
        hold(TestBudgets.get(runtime, 3_000), 400);

        assertThat(lane.cost.nanos() / MILLISECOND).isBetween(395L, 405L);
        for (Budget other : List.of(TestBudgets.get(runtime, 500), HeaderBudgets.fromCaller(runtime, 500))) {
            assertThat(lane.need(clock.nanoTime(), other) / MILLISECOND).isBetween(395L, 405L);
        }
    }

    private Lane hold(Budget budget, long millis) {
        Ticket ticket = gate.enter(budget.begin(StepRules.of(Phase.POOL)), UNLIMITED);
        clock.advanceMillis(millis);
        ticket.release();
        return ticket.visit.lane;
    }
}
