package io.github.deadline.benchmarks.overload;

import static io.github.deadline.benchmarks.overload.Scenarios.with;

import io.github.deadline.benchmarks.overload.Scenario.Limit;
import io.github.deadline.benchmarks.overload.Scenario.Mishap;
import java.util.ArrayList;
import java.util.List;

/** The workloads whose limit is not the service's own pool. Each surge is from half of the limit to three times it. */
final class Bottlenecks {

    private static final int SECONDS = 14;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private Bottlenecks() {}

    static List<Scenario> all() {
        List<Scenario> all = new ArrayList<>(surges());
        all.addAll(calms());
        all.forEach(scenario -> scenario.page = "bottlenecks");
        return all;
    }

    private static List<Scenario> surges() {
        return List.of(
                surge("apache-pool", Work.APACHE_POOL, 5, 90, 1200),
                surge("netty-pool", Work.NETTY_POOL, 8, 150, 2000),
                surge("third-party", Work.THIRD_PARTY, 3, 60, 1000),
                with(general("skewed-third-party"), it -> {
                    it.route(50, random -> (int) Math.ceil(47 * Math.exp(0.9 * random.nextGaussian())), 1500)
                            .surge(6);
                    it.work = Work.THIRD_PARTY;
                    it.capacity = 7;
                }),
                with(surge("hot-row", Work.HOT_ROW, 1, 45, 1000), it -> it.poolSize = 30),
                with(
                        surge("threads", Work.SLEEP, 16, 300, 1500),
                        it -> it.settings = List.of("--server.tomcat.threads.max=16")),
                with(surge("cpu", Work.COMPUTE, CORES, 30, 1000), it -> it.aloneOnTheMachine = true),
                with(
                        general("cpu-mixed")
                                .route(Work.COMPUTE, 100, 4, 300)
                                .route(Work.COMPUTE, 2.5 * CORES, 150, 2000)
                                .surge(7),
                        it -> {
                            it.capacity = CORES;
                            it.limit = Limit.MOST_ANSWERS;
                            it.aloneOnTheMachine = true;
                        }),
                with(
                        general("healthy-route")
                                .route(Work.HEALTHY, 70, 15, 1000)
                                .route(Work.THIRD_PARTY, 15, 100, 1500)
                                .surge(6),
                        it -> {
                            it.capacity = 3;
                            it.limit = Limit.MOST_ANSWERS;
                        }),
                surge("four-calls", Work.FOUR_CALLS, 4, 120, 1000),
                surge("three-deep", Work.TWO_BY_TWO_CALLS, 4, 160, 1500),
                with(surge("three-callers", Work.THIRD_PARTY, 6, 100, 1500), it -> {
                    it.instances = 3;
                    it.handSize = 2;
                }),
                // The SDK holds requests for four times as long as the pool does.
                with(surge("publish", Work.PUBLISH, 4, Routes.SDK_MILLIS / 4, 1500), it -> it.handSize = 22),
                with(general("nested-10").route(Work.NESTED, 28, 120, 1500).surge(6), it -> {
                    it.poolSize = 10;
                    it.handSize = 7;
                }));
    }

    private static List<Scenario> calms() {
        return List.of(
                with(calm("slower-callee", Work.ROOMY_CALLEE, 60, 50, 1500), it -> {
                    it.slowdown = 10;
                    it.measuredUntil = 7;
                }),
                with(new Scenario("uneven-callee", SECONDS), it -> {
                    it.route(70, random -> random.nextInt(25, 125), 1500).servable();
                    it.work = Work.ROOMY_CALLEE;
                    it.peers = Peer.general();
                    it.slowdown = 10;
                }),
                calm("callee-bursts", Work.THIRD_PARTY, 20, 40, 1500).bursts(80, 2.5),
                with(calm("lock", Work.TRANSACTION, 150, 10, 3000), it -> {
                    it.poolSize = 10;
                    it.mishap = Mishap.LOCK;
                }),
                with(calm("pause", Work.THIRD_PARTY, 60, 40, 1000), it -> it.mishap = Mishap.PAUSE),
                with(calm("cold-start", Work.ONE_QUERY, 100, 10, 3000), it -> {
                    it.mishap = Mishap.COLD_START;
                    it.aloneOnTheMachine = true;
                    it.peers = List.of(Peer.STOCK, Peer.STARTER);
                }));
    }

    private static Scenario surge(String name, Work work, int capacity, int millis, int budgetMillis) {
        Scenario scenario = general(name)
                .route(work, 500.0 * capacity / millis, millis, budgetMillis)
                .surge(6);
        scenario.work = work;
        scenario.capacity = capacity;
        return scenario;
    }

    private static Scenario calm(String name, Work work, double perSecond, int millis, int budgetMillis) {
        Scenario scenario =
                new Scenario(name, 7).route(perSecond, millis, budgetMillis).servable();
        scenario.work = work;
        scenario.peers = Peer.general();
        return scenario;
    }

    private static Scenario general(String name) {
        return with(new Scenario(name, SECONDS), it -> it.peers = Peer.general());
    }
}
