package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FastTrackTests extends SimulatedTest {

    @Test
    void opensAfterARunOfQuickTurnsAndClosesAtOneSlowTurn() {
        FastTrack track = new FastTrack();
        track.ended(20_000, true, 1_000);
        assertThat(track.takePass()).isFalse();

        IntStream.range(0, 40).forEach(turn -> track.ended(20_000, true, 1_000));
        assertThat(IntStream.range(0, 100).filter(request -> track.takePass())).hasSize(15);

        track.ended(20_000, true, 1_000);
        track.ended(5_000_000, true, 1_000);
        track.ended(20_000, true, 1_000);
        assertThat(track.takePass()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"GET, 200", "POST, 200", "GET, 50"})
    void aQuickRouteThatHangsStillLeavesThreadsToOthers(String method, int threads) {
        service = new Service(world, threads, 1);
        DoubleSupplier time = () -> world.now() < SURGE ? 0.1 : 600_000;
        Route quick = new Route(method + " /cached", 1_000).computes(Station.unlimited(world), time);
        Route other = new Route("GET /other", 1_000).computes(Station.unlimited(world), around(20));

        world.load(service, quick, 100, 0, END).load(service, other, 50, 0, END).run();

        assertThat(world.answered(of(other))).isGreaterThan(0.99);
    }

    @Test
    void aQuickRouteThatBecomesCostlyIsLimited() {
        DoubleSupplier costly = around(20);
        Route route = new Route("GET /cached", 1_000)
                .computes(Station.processors(world, 2), () -> world.now() < SURGE ? 0.1 : costly.getAsDouble());

        world.load(service, route, 300, 0, END).run();

        assertThat(world.goodput(2, 10_000, END, ALL)).isGreaterThan(0.85);
    }
}
