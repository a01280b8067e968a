package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.policy.admission.Ticket.State.HOLDING;
import static io.github.deadline.internal.policy.admission.Ticket.State.WAITING;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.Race;
import org.junit.jupiter.api.Test;

/** A pool of one, with one borrower holding it and one waiting. */
class GateRaceTests {

    @Test
    void aPermitThatIsHandedOverAsItsWaiterExpiresIsNotLost() {
        Race.explore(race -> {
            Gate gate = open(race);
            Ticket holder = enter(race, gate);
            Ticket waiter = enter(race, gate);

            race.fork(holder::release);
            race.clock().advance(Race.BUDGET);
            race.join();
            waiter.release();

            assertHasOneFreePermit(race, gate);
        });
    }

    @Test
    void aPermitThatIsHandedOverAsItsWaiterLeavesIsNotLost() {
        Race.explore(race -> {
            Gate gate = open(race);
            Ticket holder = enter(race, gate);
            Ticket waiter = enter(race, gate);

            race.fork(waiter::release);
            holder.release();
            race.join();

            assertHasOneFreePermit(race, gate);
        });
    }

    private static void assertHasOneFreePermit(Race race, Gate gate) {
        assertEquals(0, gate.waiting(), "waiters");
        assertEquals(0, race.clock().pendingAlarms(), "alarms");
        assertEquals(HOLDING, enter(race, gate).state);
        assertEquals(WAITING, enter(race, gate).state);
    }

    private static Gate open(Race race) {
        return Admission.withMaxWaiters(race.clock(), 10).openPool("pool", () -> 1, () -> false);
    }

    private static Ticket enter(Race race, Gate gate) {
        return gate.enter(race.newBudget().begin(StepRules.of(Phase.POOL)), Nanos.UNLIMITED);
    }
}
