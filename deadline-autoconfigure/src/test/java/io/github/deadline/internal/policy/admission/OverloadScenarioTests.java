package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.policy.admission.Simulation.Reply;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole workloads in simulated time. A pool of 4 with queries of 40 ms can serve 100 requests a second. */
class OverloadScenarioTests {

    private static final int THREADS = 200;
    private static final double SETTLED = 3_000;
    private static final double END = 23_000;
    private static final Predicate<Reply> ALL = reply -> true;
    private static final Predicate<Reply> LATER = reply -> reply.sent() >= SETTLED;
    private static final Traffic PLAIN = new Traffic("plain", 40, 1000);

    @ParameterizedTest
    @Retention(RetentionPolicy.RUNTIME)
    @ValueSource(longs = {11, 12, 13})
    @interface EachSeed {}

    @ParameterizedTest
    @CsvSource({
        "4, 40, 2, 1000",
        "4, 40, 2, 8000",
        "4, 40, 6.8, 1000",
        "4, 40, 6.8, 8000",
        "2, 40, 3, 1000",
        "50, 200, 3, 1000"
    })
    void aSurgeKeepsThePoolUsefulWithShortWaitsAndQuickRefusals(int size, int query, double times, long budget) {
        Simulation server = new Simulation(11, size, THREADS)
                .load(new Traffic("plain", query, budget), times * size * 1000 / query, 0, END)
                .run();

        assertThat(server.goodput(SETTLED, END, ALL)).isGreaterThan(0.98);
        assertThat(server.wait(0.99, LATER.and(Reply::good))).isLessThan(125);
        assertThat(server.wait(0.5, LATER.and(reply -> !reply.good()))).isLessThan(1);
        assertThat(server.mostThreads()).isLessThan(170);
    }

    @EachSeed
    void requestsThatBorrowThreeTimesAreFinishedBeforeOthersStart(long seed) {
        for (double pause : new double[] {0.1, 100}) {
            Traffic three = new Traffic("three", 13, 1000).borrowing(3, pause);

            assertThat(pool(seed).load(three, 300, 0, END).run().goodput(SETTLED, END, ALL))
                    .isGreaterThan(0.97);
        }
    }

    @EachSeed
    void nestedBorrowsNeverWaitForOneAnotherUntilTheDeadline(long seed) {
        Traffic nested = new Traffic("nested", 20, 8000).nesting();

        Simulation server = pool(seed).load(nested, 300, 0, END).run();

        // The inner queries share the one connection that is kept for them, so 50 a second is the most.
        assertThat(server.replies(reply -> reply.good() && reply.ended() < 1000))
                .hasSizeGreaterThan(40);
        assertThat(server.replies(Reply::good)).hasSizeGreaterThan(1100);
    }

    @EachSeed
    void nestedBorrowsUseMostOfALargerPool(long seed) {
        Traffic nested = new Traffic("nested", 60, 1500).nesting();

        Simulation server =
                new Simulation(seed, 10, THREADS).load(nested, 170, 0, END).run();

        // The outer connection is held for both queries, so the pool's time is half as much again as theirs.
        assertThat(1.5 * server.goodput(SETTLED, END, ALL)).isGreaterThan(0.85);
    }

    @EachSeed
    void nestedBorrowsOfUnevenLengthUseMostOfALargePool(long seed) {
        Traffic nested = new Traffic("nested", random -> 60 * random.nextExponential(), 1500)
                .nesting()
                .posting();

        Simulation server =
                new Simulation(seed, 50, THREADS).load(nested, 850, 0, 13_000).run();

        assertThat(1.5 * server.goodput(SETTLED, 13_000, ALL)).isGreaterThan(0.85);
    }

    @EachSeed
    void aCheapRouteIsAnsweredWhileACostlyOneTakesWhatIsLeft(long seed) {
        Traffic cheap = new Traffic("cheap", 10, 250);
        Traffic costly = new Traffic("costly", 200, 2000);

        Simulation server =
                pool(seed).load(cheap, 160, 0, END).load(costly, 52, 0, END).run();

        assertThat(server.answered(LATER.and(of(cheap)))).isGreaterThan(0.97);
        assertThat(server.goodput(SETTLED, END, of(costly))).isGreaterThan(0.5);
    }

    @EachSeed
    void longReportsLeaveConnectionsToARouteThatCannotWaitForThemAndGetThemBackLater(long seed) {
        Traffic quick = new Traffic("quick", 10, 100);
        Traffic report = new Traffic("report", 900, 5000);

        Simulation server =
                pool(seed).load(quick, 160, 0, END).load(report, 12, 0, 80_000).run();

        assertThat(server.answered(LATER.and(of(quick)))).isGreaterThan(0.9);
        assertThat(server.goodput(SETTLED, END, of(report))).isGreaterThan(0.45);
        assertThat(server.goodput(50_000, 80_000, of(report))).isGreaterThan(0.95);
    }

    @EachSeed
    void callersWhoAllowTooLittleForTheirOwnQueryReserveNothing(long seed) {
        Simulation server = pool(seed)
                .load(new Traffic("impatient", 10, 8), 5, 0, END)
                .load(new Traffic("report", 900, 5000), 12, 0, 80_000)
                .run();

        assertThat(server.goodput(SETTLED, END, ALL)).isGreaterThan(0.93);
    }

    @EachSeed
    void aFloodOfCheapRequestsDoesNotStarveACostlyRoute(long seed) {
        Traffic costly = new Traffic("costly", 200, 2000);

        Simulation server = pool(seed)
                .load(new Traffic("cheap", 10, 250), 1200, 0, END)
                .load(costly, 4, 0, END)
                .run();

        assertThat(server.answered(of(costly))).isGreaterThan(0.8);
    }

    @EachSeed
    void greedyRoutesShareConnectionTimeByWeightWhateverTheirCosts(long seed) {
        Traffic heavy = new Traffic("heavy", 100, 2000).weighing(4);

        Simulation server =
                pool(seed).load(heavy, 100, 0, END).load(PLAIN, 200, 0, END).run();

        assertThat(server.goodput(SETTLED, END, of(heavy))).isBetween(0.76, 0.83);
        assertThat(server.goodput(SETTLED, END, of(PLAIN))).isBetween(0.17, 0.23);
    }

    @EachSeed
    void aRouteThatCanNeverFinishWastesLittle(long seed) {
        Traffic hopeless = new Traffic("hopeless", 200, 100);

        Simulation server =
                pool(seed).load(hopeless, 100, 0, END).load(PLAIN, 150, 0, END).run();

        assertThat(server.goodput(SETTLED, END, ALL)).isGreaterThan(0.85);
    }

    @EachSeed
    void aRefusedRouteIsServedAgainOnceItHasBecomeQuick(long seed) {
        Simulation server = pool(seed);
        Traffic mended = new Traffic("mended", random -> server.now() < 10_000 ? 500 : 10, 200);

        server.load(mended, 40, 0, END).load(PLAIN, 300, 0, END).run();

        assertThat(server.answered(of(mended).and(reply -> reply.sent() > 15_000)))
                .isGreaterThan(0.95);
    }

    @EachSeed
    void aSlowDatabaseStaysUsefulAndAllIsNormalWithinASecondOfItsRecovery(long seed) {
        Simulation server = pool(seed);
        AtomicInteger queries = new AtomicInteger();
        Traffic traffic = new Traffic(
                "plain",
                random -> {
                    boolean slow = server.now() > 1000 && server.now() < END;
                    return !slow ? 40 : queries.incrementAndGet() % 50 == 0 ? 5000 : 160;
                },
                1000);

        server.load(traffic, 70, 0, END + 5000).run();

        assertThat(server.goodput(SETTLED, END, ALL)).isGreaterThan(0.85);
        assertThat(server.answered(reply -> reply.sent() > END + 1000)).isGreaterThan(0.99);
        assertThat(server.wait(0.99, reply -> reply.sent() > END + 1000)).isLessThan(125);
    }

    @EachSeed
    void burstsThatFitTheBudgetAreQueuedAndAnswered(long seed) {
        Simulation server = pool(seed).load(PLAIN, 35, 0, END);
        for (int at = 1000; at < END; at += 2000) {
            server.burst(PLAIN, 70, at);
        }

        assertThat(server.run().answered(ALL)).isEqualTo(1);
    }

    @EachSeed
    void aBurstThatIsTooLargeLosesOnlyWhatDoesNotFit(long seed) {
        Simulation server =
                pool(seed).load(PLAIN, 10, 0, END).burst(PLAIN, 300, 5000).run();

        assertThat(server.replies(reply -> reply.good() && reply.sent() >= 5000 && reply.sent() < 5100))
                .hasSizeGreaterThan(95);
    }

    @EachSeed
    void burstsLargerThanTheContainerAreAnsweredIfTheyFitTheBudget(long seed) {
        Simulation server = pool(seed);
        for (int at = 1000; at < END; at += 4500) {
            server.burst(new Traffic("patient", 40, 8000), 300, at);
        }

        assertThat(server.run().answered(ALL)).isEqualTo(1);
    }

    @EachSeed
    void aBurstAtAStuckPoolGivesTheLastThreadsBackAfterTwoSeconds(long seed) {
        Simulation server =
                pool(seed).burst(new Traffic("stuck", 60_000, 30_000), 1000, 0).run();

        assertThat(server.replies(reply -> reply.ended() < 2100)).hasSize(1000 - 4 - 147);
    }

    @EachSeed
    void nothingIsRefusedWithoutOverload(long seed) {
        Traffic uneven = new Traffic("uneven", random -> random.nextInt(20) == 0 ? 400 : 20, 2000);

        assertThat(pool(seed).load(PLAIN, 85, 0, END).run().answered(ALL)).isEqualTo(1);
        assertThat(pool(seed).load(uneven, 70, 0, END).run().answered(ALL)).isEqualTo(1);
    }

    @EachSeed
    void workWithNoDeadlineIsAllServedInASurgeAndLeavesTheRestToOthers(long seed) {
        Traffic patient = new Traffic("patient", 40, 0);

        Simulation server =
                pool(seed).load(patient, 60, 0, END).load(PLAIN, 300, 0, END).run();

        assertThat(server.answered(of(patient))).isEqualTo(1);
        assertThat(server.wait(0.99, of(patient))).isLessThan(300);
        assertThat(server.goodput(SETTLED, END, of(PLAIN))).isGreaterThan(0.35);
    }

    @EachSeed
    void heavyTailsAndRetryingCallersCostLittle(long seed) {
        Traffic heavyTailed = new Traffic("tail", random -> 20 * Math.exp(1.18 * random.nextGaussian()), 1000);
        Traffic retrying = new Traffic("retrying", 40, 1000).trying(3);

        assertThat(pool(seed).load(heavyTailed, 300, 0, END).run().goodput(SETTLED, END, ALL))
                .isGreaterThan(0.93);
        assertThat(pool(seed).load(retrying, 200, 0, END).run().goodput(SETTLED, END, ALL))
                .isGreaterThan(0.98);
    }

    @EachSeed
    void noneOfTwoHundredRoutesIsStarved(long seed) {
        List<Traffic> routes = IntStream.range(0, 200)
                .mapToObj(index -> new Traffic("route " + index, 10 + index % 7 * 10, 1000))
                .toList();
        Simulation server = pool(seed);
        routes.forEach(route -> server.load(route, 1.5, 0, END));

        assertThat(server.run().goodput(SETTLED, END, ALL)).isGreaterThan(0.97);
        // The cheapest routes ask for less than an equal share.
        assertThat(routes)
                .allMatch(route ->
                        server.goodput(0, END, of(route)) > 0.5 / routes.size() || server.answered(of(route)) > 0.8);
    }

    @Test
    void tenThousandWaitersAreAllServedWhereThreadsAreFree() {
        Simulation server = new Simulation(11, 20, Integer.MAX_VALUE)
                .load(new Traffic("plain", 40, 30_000), 2600, 0, 5000)
                .run();

        assertThat(server.mostWaiters()).isGreaterThan(10_000);
        assertThat(server.answered(ALL)).isEqualTo(1);
    }

    private static Simulation pool(long seed) {
        return new Simulation(seed, 4, THREADS);
    }

    private static Predicate<Reply> of(Traffic traffic) {
        return reply -> reply.traffic() == traffic;
    }
}
