package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Writes are never cut, so only a limit keeps their queue from growing. */
class QueuedWriteTests extends SimulatedTest {

    @Test
    void writesThatPileUpTooSlowlyToOutrunTheirBaselineAreLimited() {
        forManySeeds(() -> {
            Service unbounded = new Service(world, Integer.MAX_VALUE, 10);
            Route route = new Route("POST /a", 1_000).calls("POST", Station.queue(world, 4, false), around(40));
            world.load(unbounded, route, 50, 0, SURGE)
                    .load(unbounded, route, 130, SURGE, 2 * END)
                    .run();

            assertThat(world.goodput(4, END, 2 * END, ALL)).isGreaterThan(0.85);
        });
    }

    @Test
    void writesThatLineUpAtOneRowAreLimitedBeforeTheyFillALargePool() {
        forManySeeds(() -> {
            Service roomy = new Service(world, 200, 30);
            Route route = new Route("POST /a", 1_000).queries(Station.queue(world, 1, true), around(45));
            world.load(roomy, route, 11, 0, SURGE)
                    .load(roomy, route, 66, SURGE, SURGE + 9_000)
                    .run();

            assertThat(world.goodput(1, SURGE + 2_000, SURGE + 9_000, ALL)).isGreaterThan(0.9);
        });
    }
}
