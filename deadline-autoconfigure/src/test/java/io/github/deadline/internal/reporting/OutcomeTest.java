package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutcomeTest {

    private final FakeClock clock = new FakeClock();
    private final RequestState request =
            TestBudgets.get(TestBudgets.runtime(clock), 100).request();

    @Test
    void aCallerWhoHungUpWasNotAnswered() {
        Budget observed = TestBudgets.get(TestBudgets.observing(clock), 0);
        RouteFigures figures = new RouteFigures(clock, Duration.ofMinutes(1));
        observed.check(Phase.SQL);

        figures.requestFinished(observed, Events.CALLER_LEFT);

        RouteFigures.View total = figures.recent((route, reason) -> null).total();
        assertThat(total.outcomes()).containsEntry("caller-left", 1L).containsEntry("answered", 0L);
        assertThat(total.wouldHaveStopped()).containsOnlyKeys("cut in sql, then failed");
    }

    @Test
    void aDependencysOpenBreakerIsNotShedding() {
        request.rejectedBy("stock");
        request.report(Expiries.refused(Phase.HTTP, Duration.ofMillis(100), "its breaker is open"));
        request.abandon();

        assertThat(Outcome.of(request, 503)).isEqualTo(Outcome.BREAKER_OPEN);
    }

    @Test
    void anExpiryThatTheApplicationAnswersWithAClientErrorIsStillOne() {
        request.report(Expiries.expired(Phase.SQL, Duration.ofMillis(100), "", null));
        assertThat(Outcome.of(request, 404)).as("recovered from").isEqualTo(Outcome.ANSWERED);

        request.abandon();

        assertThat(Outcome.of(request, 408)).isEqualTo(Outcome.TIMED_OUT_RUNNING);
        assertThat(Outcome.of(request, 200)).as("a fallback").isEqualTo(Outcome.DEGRADED);
    }
}
