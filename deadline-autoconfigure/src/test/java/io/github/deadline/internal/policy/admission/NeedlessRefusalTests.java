package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.DoubleSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Trouble that is no overload, in which stock Boot would answer every request that can be answered. */
class NeedlessRefusalTests extends SimulatedTest {

    @Test
    void oneImpatientCallerDoesNotHaveOthersShedFromTheContainersQueue() {
        Service small = new Service(world, 10, 1);
        Route patient = new Route("GET /a", 30_000).computes(Station.unlimited(world), () -> 100);

        world.burst(small, patient, 150, 0, 100).load(small, patient, 100, 0, END);
        world.burst(small, new Route("GET /a", 1_500), 1, SURGE, SURGE).run();

        assertThat(world.answered(of(patient))).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"100, 40, 1000", "300, 40, 1000", "60, 100, 1500", "20, 250, 3000"})
    void aCalleeThatBecomesTenTimesSlowerLosesNothing(int perSecond, int cost, long budget) {
        forManySeeds(() -> {
            DoubleSupplier usual = around(cost);
            DoubleSupplier time = () -> usual.getAsDouble() * (world.now() < SURGE ? 1 : 10);
            Route calling = new Route("GET /call", budget).calls("GET", Station.unlimited(world), time);
            Route unseen = new Route("GET /sdk", budget).computes(Station.unlimited(world), time);

            world.load(service, calling, perSecond, 0, END)
                    .load(new Service(world, 200, 1), unseen, perSecond, 0, END)
                    .run();

            assertThat(world.replies(reply -> reply.status() == 503)).isEmpty();
        });
    }

    /** The last three miss their budget with a fifth of their calls or more, under any load. */
    @ParameterizedTest
    @CsvSource({"1400, 0.6", "1800, 0.6", "2200, 0.6", "2600, 0.3", "2800, 0.15"})
    void aCalleeThatBecomesSlowAndUnevenIsNotLimited(int millis, double spread) {
        DoubleSupplier slow = around(millis, spread);
        DoubleSupplier time = () -> world.now() < SURGE ? 100 : slow.getAsDouble();
        Route route = new Route("GET /a", 3_000).calls("GET", Station.unlimited(world), time);

        world.load(new Service(world, 1_000, 1), route, 80, 0, 90_000).run();

        assertThat(world.replies(reply -> reply.status() == 503)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1400, 0.6", "1800, 0.6", "2400, 0.15", "2200, 0.6", "2800, 0.15"})
    void aLimitLetsGoOfACalleeThatHasRoomButIsSlowAndUneven(int millis, double spread) {
        Route route = toCalleeThatGainsRoom(around(millis, spread));

        world.load(new Service(world, 1_000, 1), route, 80, 0, 60_000).run();

        assertThat(refusalsAfter(30_000)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1400, 0.15", "1400, 0.6", "2400, 0.15", "2200, 0.6"})
    void aLimitOnHandlersLetsGoOfAnUnseenCalleeThatHasRoomButIsSlow(int millis, double spread) {
        Route route = new Route("GET /sdk", 3_000).computes(gainingRoom(around(millis, spread)), around(100));

        world.load(new Service(world, 1_000, 1), route, 80, 0, 60_000).run();

        assertThat(refusalsAfter(30_000)).isZero();
    }

    /** The last one misses most budgets under any load. */
    @ParameterizedTest
    @CsvSource({"2400, 0.15", "2200, 0.6", "2800, 0.15", "3200, 0.3"})
    void aCalleeThatComesBackSlowFromAnOutageGetsItsLoadBack(int millis, double spread) {
        DoubleSupplier slow = around(millis, spread);
        DoubleSupplier time = () -> world.now() < SURGE ? 100 : world.now() < 10_000 ? 60_000 : slow.getAsDouble();
        Route route = new Route("GET /a", 3_000).calls("GET", Station.unlimited(world), time);

        world.load(new Service(world, 1_000, 1), route, 80, 0, 70_000).run();

        assertThat(refusalsAfter(35_000)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"100, 40, 1000", "60, 50, 1500", "20, 100, 3000"})
    void aCalleeWithSkewedTimesThatBecomesTenTimesSlowerLosesNothing(int perSecond, int cost, long budget) {
        forManySeeds(() -> {
            DoubleSupplier usual = skewed(cost, 0.5);
            DoubleSupplier time = () -> usual.getAsDouble() * (world.now() < SURGE ? 1 : 10);
            Route route = new Route("GET /a", budget).calls("GET", Station.unlimited(world), time);

            world.load(service, route, perSecond, 0, 12_000).run();

            assertThat(refusalsAfter(0)).isZero();
        });
    }

    private int refusalsAfter(double time) {
        return world.replies(reply -> reply.status() == 503 && reply.sent() > time)
                .size();
    }

    /** All share one route, as the tenants of a service do. */
    @ParameterizedTest
    @CsvSource({"90, 0", "80, 15", "50, 50", "0, 300"})
    void requestsThatFailTwoServicesDownDoNotCostOthersOfTheirRouteAnything(int hanging, int refused) {
        forManySeeds(() -> {
            Service middle = new Service(world, 200, 1);
            Service last = new Service(world, 200, 1);
            Station venue = Station.unlimited(world);
            UnaryOperator<Route> viaBoth = leaf -> quote().calls(middle, quote().calls(last, leaf));
            DoubleSupplier withHiccups = () -> world.now() > SURGE + 1_000 && world.random.nextInt(20) == 0 ? 80 : 8;
            Route healthy = viaBoth.apply(quote().computes(venue, withHiccups));

            world.load(service, healthy, 30, 0, 9_000)
                    .load(service, viaBoth.apply(quote().calls("GET", venue, () -> 5_000)), hanging, SURGE, 9_000)
                    .load(
                            service,
                            viaBoth.apply(quote().computes(venue, around(8)).refuses()),
                            refused,
                            SURGE,
                            9_000)
                    .run();

            assertThat(world.answered(of(healthy))).isGreaterThan(0.99);
        });
    }

    private static Route quote() {
        return new Route("GET /quote", 500);
    }

    @ParameterizedTest
    @CsvSource({"GET, 200, 1, false", "GET, 40, 5, false", "POST, 100, 4, false", "GET, 40, 5, true"})
    void aSurgeAtACalleeWithRoomLosesNothingEvenIfThatSlowsDown(String method, int cost, int times, boolean uneven) {
        forManySeeds(() -> {
            DoubleSupplier usual = uneven ? () -> cost * world.random.nextExponential() : around(cost);
            DoubleSupplier time = () -> usual.getAsDouble() * (world.now() < SURGE ? 1 : times);
            Route calling = new Route(method + " /call", 1_500).calls(method, Station.unlimited(world), time);
            Route unseen = new Route(method + " /sdk", 1_500).computes(Station.unlimited(world), time);
            Service other = new Service(world, 200, 1);

            world.load(service, calling, 20, 0, SURGE).load(service, calling, 120, SURGE, 8_000);
            world.load(other, unseen, 20, 0, SURGE).load(other, unseen, 120, SURGE, 8_000);

            assertThat(world.run().replies(reply -> reply.status() == 503)).isEmpty();
        });
    }

    @Test
    void aCalleeThatIsSlowOrHungForSomeCallsIsNotLimitedForTheOthers() {
        DoubleSupplier time = () -> world.now() > SURGE && world.random.nextInt(3) == 0 ? 60_000 : 40;

        world.load(service, new Route("GET /a", 1_000).calls("GET", Station.unlimited(world), time), 100, 0, END)
                .run();

        assertThat(world.replies(reply -> reply.status() == 503)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1000, 400, 150", "5, 40, 90", "1, 5, 150"})
    void burstsThatFitTheBudgetAreAllAnswered(int size, int cost, int count) {
        forManySeeds(() -> {
            Route route = new Route("GET /a", 1_000).calls("GET", Station.queue(world, size, false), around(cost));
            world.load(service, route, 20, 0, END);
            for (double at = SURGE; at < END; at += 2_500) {
                world.burst(service, route, count, at, at + 100);
            }

            assertThat(world.run().answered(ALL)).isGreaterThan(0.995);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void aLockOfASecondAndAHalfLosesNothing(String method) {
        DoubleSupplier time = () -> 10 + (world.now() > SURGE ? Math.max(0, SURGE + 1_500 - world.now()) : 0);

        world.load(service, new Route(method + " /a", 3_000).queries(Station.unlimited(world), time), 150, 0, END)
                .run();

        assertThat(world.answered(ALL)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"GET, 400, 50, 800, 3000", "GET, 300, 100, 1000, 30000", "POST, 400, 50, 800, 3000"})
    void aLongBurstAtThePoolLosesNothing(String method, int count, int cost, int length, long budget) {
        Route route = new Route(method + " /a", budget).queries(Station.unlimited(world), () -> cost);

        assertThat(world.burst(service, route, count, 0, length).run().answered(ALL))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"GET, 180, 500", "GET, 1000, 100", "POST, 1000, 100"})
    void aBurstThatTakesEveryThreadForLongLosesNothingIfAllCanWait(String method, int count, int cost) {
        Route route = new Route(method + " /a", 30_000).queries(Station.unlimited(world), around(cost));
        Route other = new Route("GET /other", 30_000).computes(Station.unlimited(world), around(5));
        world.load(service, route, 5_000.0 / cost, 0, 30_000).load(service, other, 20, 0, 30_000);

        assertThat(world.burst(service, route, count, SURGE, SURGE + 500).run().answered(ALL))
                .isEqualTo(1);
    }

    @Test
    void oneImpatientCallerOfAnotherRouteDoesNotHaveABurstRefused() {
        Route route = new Route("GET /a", 30_000).queries(Station.unlimited(world), around(100));
        world.burst(service, route, 600, 0, 500).burst(service, new Route("GET /other", 5), 1, 100, 100);

        assertThat(world.run().answered(of(route))).isEqualTo(1);
    }

    @Test
    void aShortBurstKeepsItsThreadsBesideARouteWithASmallBudget() {
        Route route = new Route("GET /a", 8_000).queries(Station.unlimited(world), around(100));
        Route other = new Route("GET /other", 1_000).computes(Station.unlimited(world), around(1));
        world.load(service, other, 10, 0, END);
        for (double at = SURGE; at < END; at += 4_500) {
            world.burst(service, route, 310, at, at + 100);
        }

        assertThat(world.run().answered(of(route))).isEqualTo(1);
    }

    @Test
    void theCostsOfASlowSpellFade() {
        DoubleSupplier time = () -> world.now() > SURGE && world.now() < 10_000 ? 900 : 50;
        Route route = new Route("GET /a", 3_000).queries(Station.unlimited(world), time);

        world.burst(service, route, 100, 0, 20).load(service, route, 8, SURGE, 10_000);
        world.burst(service, route, 100, 21_000, 21_020).run();

        assertThat(world.answered(reply -> reply.sent() > END)).isEqualTo(1);
    }

    @Test
    void aColdStartLosesNothing() {
        DoubleSupplier time = () -> 5 + Math.max(0, 600 - world.now());
        Route route = new Route("GET /a", 3_000)
                .computes(Station.unlimited(world), time)
                .queries(Station.unlimited(world), () -> 5 + Math.max(0, 1_000 - world.now()));

        assertThat(world.load(service, route, 150, 0, END).run().answered(ALL)).isEqualTo(1);
    }
}
