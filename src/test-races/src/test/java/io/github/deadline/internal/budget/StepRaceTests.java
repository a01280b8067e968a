package io.github.deadline.internal.budget;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.deadline.Phase;
import io.github.deadline.testing.Race;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StepRaceTests {

    private static final StepRules RULES = StepRules.of(Phase.HTTP);

    @Test
    void anAbortIsOverAndReportedWhenEndReturnsOrNeverRuns() {
        Race.explore(race -> {
            Step step = race.newBudget().begin(RULES);
            AtomicInteger aborts = new AtomicInteger();
            step.onExpiry(aborts::incrementAndGet);

            race.forkTimer(Race.BUDGET);
            int reported = step.end() ? 1 : 0;
            int atEnd = aborts.get();
            race.join();

            assertEquals(reported, atEnd, "aborts when end() returned");
            assertEquals(reported, aborts.get(), "aborts in all");
        });
    }

    @Test
    void aStepThatEndsWhileTheTimerExtendsItLeavesNoAlarm() {
        Race.explore(race -> {
            Budget budget = race.newBudget();
            Step step = budget.begin(RULES);
            step.onExpiry(() -> {});
            budget.request().writes().declare();

            race.forkTimer(Race.BUDGET);
            step.end();
            race.join();

            assertEquals(0, race.clock().pendingAlarms());
        });
    }

    @Test
    void aWriteThatLandsAtTheDeadlineKeepsTheStepAroundItFromBeingCut() {
        Race.explore(race -> {
            Budget budget = race.newBudget();
            Writes writes = budget.request().writes();
            Step limiter = budget.begin(RULES.withCut(StepRules.Cut.ENCLOSING));
            limiter.onExpiry(() -> {});
            writes.started();

            race.forkTimer(Race.BUDGET);
            writes.ended(Writes.Outcome.APPLIED);
            race.join();

            assertFalse(limiter.end(), "cut");
        });
    }
}
