package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An unsafe request is shed before its handler runs, or not at all. */
class UnsafeSurgeTests {

    @ParameterizedTest
    @CsvSource({"200, 1000", "680, 1000", "680, 8000"})
    void aSurgeOfWritesIsShedAtTheDoorAndKeepsThePoolUseful(int perSecond, int budget) {
        Traffic orders = new Traffic("POST /orders", 40, budget).posting();

        Simulation run =
                new Simulation(1, 4, 200).load(orders, perSecond, 0, 20_000).run();

        assertThat(run.shedInHandler()).isZero();
        assertThat(run.goodput(5_000, 20_000, reply -> true)).isGreaterThan(0.98);
        assertThat(run.wait(0.99, reply -> reply.good() && reply.sent() > 5_000))
                .isLessThan(150);
    }

    @Test
    void aQuietRouteOfWritesIsAnsweredBesideASurgeOfReads() {
        Traffic orders = new Traffic("POST /orders", 40, 1000).posting();

        Simulation run = new Simulation(1, 4, 200)
                .load(new Traffic("GET /shows", 40, 1000), 600, 0, 20_000)
                .load(orders, 10, 0, 20_000)
                .run();

        assertThat(run.answered(reply -> reply.traffic() == orders)).isGreaterThan(0.98);
    }

    @Test
    void aBurstOfWritesThatFitsIsAllAnswered() {
        Traffic orders = new Traffic("POST /orders", 10, 3000).posting();

        Simulation run = new Simulation(1, 10, 200)
                .load(orders, 10, 0, 1_000)
                .burst(orders, 300, 1_000)
                .run();

        assertThat(run.answered(reply -> true)).isEqualTo(1);
    }
}
