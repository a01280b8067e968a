package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.deadline.internal.policy.admission.World.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Overload at each kind of resource, with one configuration. */
class AnyBottleneckTests extends SimulatedTest {

    private static final int NO_THREAD_LIMIT = Integer.MAX_VALUE;
    private static final double SETTLED = 6_000;
    private static final Predicate<Reply> LATER = reply -> reply.sent() >= SETTLED && reply.sent() < END;

    enum Scarce {
        CLIENT_POOL,
        THIRD_PARTY,
        THIRD_PARTY_WRITES,
        HOT_ROW,
        PROCESSORS,
        THREADS
    }

    static Stream<Arguments> surges() {
        return Stream.of(Scarce.values())
                .flatMap(scarce -> Stream.of(
                        arguments(scarce, 1, 10, 1_000),
                        arguments(scarce, 5, 40, 1_000),
                        arguments(scarce, 5, 40, 8_000),
                        arguments(scarce, 50, 500, 5_000),
                        arguments(scarce, 500, 5_000, 60_000)));
    }

    @ParameterizedTest
    @MethodSource("surges")
    void aSurgeIsServedAtTheLimitAndIsOverWithItsLoad(Scarce scarce, int size, int cost, long budget) {
        int threads = scarce == Scarce.THREADS ? size : size > 20 ? NO_THREAD_LIMIT : 200;
        Service sized = new Service(world, threads, 20 * size + 30);
        Route route = routeTo(scarce, size, around(cost), budget);
        double limit = size * 1000.0 / cost;
        double unit = Math.max(1_000, 5 * cost);

        world.load(sized, route, limit / 2, 0, 2 * unit)
                .load(sized, route, 3 * limit, 2 * unit, 14 * unit)
                .load(sized, route, limit / 2, 14 * unit, 17 * unit)
                .run();

        assertThat(world.goodput(size, 6 * unit, 14 * unit, ALL)).isGreaterThan(0.9);
        assertThat(world.answered(reply -> reply.sent() > 15 * unit)).isGreaterThan(0.99);
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT_POOL", "THIRD_PARTY", "PROCESSORS"})
    void aServiceThatStartsInASurgeFindsTheLimit(Scarce scarce) {
        world.load(service, routeTo(scarce, 4, around(40), 1_000), 300, 0, END).run();

        assertThat(world.goodput(4, SETTLED, END, ALL)).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @CsvSource({"CLIENT_POOL, 80, 0.9", "THIRD_PARTY, 80, 0.88", "PROCESSORS, 80, 0.75"})
    void skewedCostsDoNotDriveTheLimitDown(Scarce scarce, int cost, double least) {
        world.load(service, routeTo(scarce, 24, skewed(cost, 1), 2_000), 900, 0, END)
                .run();

        assertThat(world.goodput(24, SETTLED, END, ALL)).isGreaterThan(least);
    }

    @Test
    void aPoolThatIsItselfTheLimitIsKeptFullOfSkewedQueries() {
        forManySeeds(() -> {
            Route route = new Route("GET /a", 2_000).queries(Station.unlimited(world), skewed(250, 0.8));

            world.load(new Service(world, 200, 24), route, 290, 0, END).run();

            assertThat(world.goodput(24, SETTLED, END, ALL)).isGreaterThan(0.9);
        });
    }

    @ParameterizedTest
    @CsvSource({"PROCESSORS, 2, 30, 0.95", "PROCESSORS, 2, 150, 0.8", "THIRD_PARTY_WRITES, 1, 45, 0.93"})
    void theStartOfASteepSurgeIsNotLost(Scarce scarce, int size, int cost, double least) {
        forManySeeds(() -> {
            Route route = routeTo(scarce, size, around(cost), 1_000);
            double limit = size * 1000.0 / cost;
            world.load(service, route, limit / 2, 0, SURGE)
                    .load(service, route, 3 * limit, SURGE, SURGE + 9_000)
                    .run();

            assertThat(world.goodput(size, SURGE + 2_000, SURGE + 9_000, ALL)).isGreaterThan(least);
        });
    }

    @Test
    void aTrivialRouteDoesNotHideASurgeAtTheProcessors() {
        Route busy = routeTo(Scarce.PROCESSORS, 2, around(25), 1_000);
        // A scheduler lets so short a turn run at once, however many others there are.
        Route trivial = new Route("GET /ping", 1_000).computes(Station.unlimited(world), around(0.3));
        world.load(service, trivial, 100, 0, END).load(service, busy, 40, 0, SURGE);
        world.load(service, busy, 240, SURGE, END).run();

        assertThat(world.goodput(2, SURGE + 2_000, SURGE + 6_000, of(busy))).isGreaterThan(0.9);
    }

    @Test
    void cheapRequestsAreAnsweredWhileCostlyOnesFillTheProcessors() {
        Station processors = Station.processors(world, 2);
        Route cheap = new Route("GET /cheap", 250).computes(processors, around(2));
        Route costly = new Route("GET /costly", 2_000).computes(processors, around(100));

        world.load(service, cheap, 300, 0, END)
                .load(service, costly, 54, SURGE, END)
                .run();

        assertThat(world.answered(LATER.and(of(cheap)))).isGreaterThan(0.95);
        assertThat(world.goodput(2, SETTLED, END, ALL)).isGreaterThan(0.9);
    }

    @Test
    void aRouteThatOnlyWaitsIsNotRefusedForBusyProcessors() {
        Route busy = routeTo(Scarce.PROCESSORS, 2, around(20), 1_000);
        Route waiting = new Route("GET /waiting", 1_000).calls("GET", Station.unlimited(world), around(300));

        world.load(service, waiting, 100, 0, END)
                .load(service, busy, 300, SURGE, END)
                .run();

        assertThat(world.answered(LATER.and(of(waiting)))).isGreaterThan(0.99);
        assertThat(world.goodput(2, SETTLED, END, of(busy))).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @CsvSource({"GET, 40, 1000", "GET, 40, 8000", "GET, 600000, 3000", "POST, 600000, 3000"})
    void aHealthyRouteIsAnsweredBesideAnOverloadedOrHungDependency(String method, int cost, long budget) {
        Route sick = new Route(method + " /sick", budget)
                .calls(
                        method,
                        Station.queue(world, cost > 40 ? 1_000 : 4, false),
                        () -> world.now() < SURGE ? 40 : cost);
        Route healthy = new Route("GET /healthy", 1_000).computes(Station.unlimited(world), around(20));

        world.load(service, sick, 50, 0, SURGE).load(service, sick, 300, SURGE, END);
        world.load(service, healthy, 100, 0, END).run();

        assertThat(world.answered(of(healthy))).isGreaterThan(0.99);
    }

    @Test
    void readsAreServedAgainAfterAnOutageThatLeftWritesHanging() {
        DoubleSupplier time = () -> world.now() > SURGE && world.now() < 12_000 ? 3_000_000 : 40;
        Station callee = Station.unlimited(world);

        world.load(service, new Route("GET /a", 1_000).calls("GET", callee, time), 60, 0, END);
        world.load(service, new Route("POST /a", 1_000).calls("POST", callee, time), 5, 0, END)
                .run();

        assertThat(world.answered(reply -> reply.sent() > 15_000)).isEqualTo(1);
    }

    @Test
    void slowUploadsDoNotShutOtherRoutesOut() {
        Route upload = new Route("POST /upload", 3_000)
                .computes(Station.unlimited(world), () -> 50 + Math.max(0, 10 * (world.now() - SURGE)));
        Route other = new Route("GET /a", 1_000).computes(Station.unlimited(world), around(50));

        world.load(service, upload, 10, 0, 12_000)
                .load(service, other, 40, 0, END)
                .run();

        assertThat(world.answered(of(other))).isGreaterThan(0.99);
    }

    @Test
    void writesBehindALockedTableLeaveConnectionsToReads() {
        Route write = new Route("POST /orders", 3_000)
                .queries(Station.unlimited(world), () -> world.now() < SURGE ? 10 : 600_000);
        Route read = new Route("GET /shows", 1_000).queries(Station.unlimited(world), around(10));

        world.load(service, write, 40, 0, END).load(service, read, 50, 0, END).run();

        assertThat(world.answered(of(read))).isGreaterThan(0.99);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 300})
    void writesThatComeToThePoolLateAreShedBeforeTheyBegin(int sdkMillis) {
        Route route =
                new Route("POST /orders", 1_000).publishes(sdkMillis).queries(Station.unlimited(world), around(100));

        world.load(service, route, 50, 0, SURGE)
                .load(service, route, 300, SURGE, END)
                .run();

        assertThat(world.goodput(10, SETTLED, END, ALL)).isGreaterThan(0.9);
        assertThat(world.replies(reply -> reply.wrote() && reply.status() != 200))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void fourCallsOfOneRequestAreServedTogether(int servicesBelow) {
        Service callee = new Service(world, 200, 4);
        Route called = new Route("GET /stock", 0).queries(Station.unlimited(world), around(20));
        if (servicesBelow == 2) {
            called = new Route("GET /order", 0).calls(callee, called);
            callee = new Service(world, 200, 4);
        }
        Route route = new Route("GET /page", 1_000);
        for (int call = 0; call < 4; call++) {
            route.calls(callee, called);
        }

        world.load(service, route, 25, 0, SURGE)
                .load(service, route, 150, SURGE, END)
                .run();

        assertThat(world.goodput(4, SETTLED, END, ALL)).isGreaterThan(0.9);
    }

    @Test
    void aRoutesWeightCountsInItsCallee() {
        Service callee = new Service(world, 200, 4);
        Route stock = new Route("GET /stock", 0).queries(Station.unlimited(world), around(40));
        Route heavy = new Route("GET /checkout", 1_000).weighing(4).calls(callee, stock);
        Route light = new Route("GET /browse", 1_000).calls(callee, stock);

        world.load(service, heavy, 200, 0, END)
                .load(new Service(world, 200, 1), light, 200, 0, END)
                .run();

        assertThat(world.goodput(4, SETTLED, END, of(heavy))).isBetween(0.7, 0.9);
    }

    @ParameterizedTest
    @CsvSource({"12, 40, 1000, 0", "12, 40, 1000, 4000", "8, 70, 1500, 0", "8, 70, 1500, 4000"})
    void threeCallersOfOneThirdPartyComeToSimilarShares(int size, int cost, long budget, int apart) {
        Station shared = Station.queue(world, size, false);
        double limit = size * 1000.0 / cost;
        List<Route> routes = new ArrayList<>();
        for (double demand : new double[] {1.7, 0.9, 1.2}) {
            Route route = new Route("GET /at" + demand, budget).calls("GET", shared, around(cost));
            Service caller = new Service(world, 200, 1);
            double surge = SURGE + apart * routes.size();
            world.load(caller, route, limit / 8, 0, surge).load(caller, route, demand * limit, surge, 70_000);
            routes.add(route);
        }
        world.run();

        assertThat(world.goodput(size, 15_000, 70_000, ALL)).isGreaterThan(0.9);
        assertThat(routes)
                .allSatisfy(route -> assertThat(world.goodput(size, 40_000, 70_000, of(route)))
                        .isBetween(0.2, 0.5));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 10})
    void aLimitFollowsACalleeThatBecomesSlowerButRoomier(int times) {
        Station small = Station.queue(world, 4, true);
        Station large = Station.unlimited(world);
        Station callee =
                (millis, done) -> world.now() < 10_000 ? small.serve(millis, done) : large.serve(times * millis, done);

        world.load(service, new Route("GET /a", 3_000).calls("GET", callee, around(20)), 400, 0, 30_000)
                .run();

        assertThat(world.answered(reply -> reply.sent() > 22_000)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1_400, 1_800, 2_400})
    void aLimitGoesWhenItsCalleeHasRoomButNeedsMostOfTheBudget(int millis) {
        Route route = toCalleeThatGainsRoom(around(millis));

        world.load(new Service(world, 1_000, 1), route, 80, 0, 70_000).run();

        assertThat(world.answered(reply -> reply.sent() > 30_000)).isEqualTo(1);
    }

    @Test
    void aCalleeThatHasRoomAgainGetsAsManyCallsAsThereAreThreads() {
        Route route = toCalleeThatGainsRoom(() -> 1_400);

        world.load(service, route, 115, 0, 90_000).run();

        assertThat(world.answered(reply -> reply.sent() > 60_000)).isGreaterThan(0.999);
    }

    @Test
    void aCalleeThatWasSlowAndThenDeadIsSoonUsedInFull() {
        Route route = toCalleeThatGainsRoom(() -> world.now() < 30_000 ? 1_400 : world.now() < 60_000 ? 100_000 : 500);

        world.load(new Service(world, 1_000, 1), route, 200, 0, 85_000).run();

        assertThat(world.answered(reply -> reply.sent() > 62_000)).isGreaterThan(0.98);
    }

    @Test
    void aRequestThatIsOutOfTimeTakesNoOtherWaitersPlace() {
        Station database = Station.unlimited(world);
        Route patient = new Route("GET /a", 5_000).queries(database, around(200));
        Route hurried = new Route("GET /a", 230).queries(database, around(200));
        Service small = new Service(world, 200, 2);

        world.load(small, patient, 12, 0, 60_000)
                .load(small, hurried, 40, 0, 60_000)
                .run();

        assertThat(world.goodput(2, 10_000, 60_000, of(patient))).isGreaterThan(0.8);
    }

    @Test
    void theShortQueueOfASlowPoolLeavesItsRequestsTheTimeThatTheyNeed() {
        Route route = new Route("GET /a", 1_000).queries(Station.unlimited(world), around(700));

        world.load(new Service(world, 200, 2), route, 40, 0, END).run();

        assertThat(world.goodput(2, SETTLED, END, ALL)).isGreaterThan(0.9);
    }

    @Test
    void aLongBurstGivesThreadsBackToARouteThatCannotWait() {
        Route route = new Route("GET /a", 30_000).queries(Station.unlimited(world), around(100));
        Route other = new Route("GET /other", 1_000).computes(Station.unlimited(world), around(5));
        world.load(service, other, 50, 0, END).burst(service, route, 1_000, SURGE, SURGE + 500);

        assertThat(world.run().answered(of(other).and(reply -> reply.sent() > SURGE + 2_000)))
                .isEqualTo(1);
    }

    @Test
    void aSurgeOfPatientRequestsDoesNotKeepEveryThread() {
        Route route = new Route("GET /a", 60_000).queries(Station.unlimited(world), around(100));
        world.load(service, route, 300, 0, END).run();

        assertThat(world.p99(reply -> reply.sent() > 8_000)).isLessThan(2_000);
    }

    @Test
    void namesTheBottleneckItsSizeAndWhoIsRefused() {
        world.load(service, routeTo(Scarce.THIRD_PARTY, 5, around(40), 1_000), 400, 0, END);

        world.clock.advanceMillis(10_000);

        assertThat(service.admission.bottlenecks()).singleElement().satisfies(bottleneck -> {
            assertThat(bottleneck.kind()).isEqualTo(Resource.Kind.DEPENDENCY);
            assertThat(bottleneck.name()).isEqualTo("callee");
            assertThat(bottleneck.size()).isBetween(5, 25);
            assertThat(bottleneck.refused()).containsOnlyKeys("GET /a");
        });
    }

    private Route routeTo(Scarce scarce, int size, DoubleSupplier cost, long budget) {
        Route route = new Route(scarce == Scarce.THIRD_PARTY_WRITES ? "POST /a" : "GET /a", budget);
        return switch (scarce) {
            case CLIENT_POOL -> route.calls("GET", Station.queue(world, size, true), cost);
            case THIRD_PARTY -> route.calls("GET", Station.queue(world, size, false), cost);
            case THIRD_PARTY_WRITES -> route.calls("POST", Station.queue(world, size, false), cost);
            case HOT_ROW -> route.queries(Station.queue(world, size, true), cost);
            case PROCESSORS -> route.computes(Station.processors(world, size), cost);
            case THREADS -> route.computes(Station.unlimited(world), cost);
        };
    }
}
