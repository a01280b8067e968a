package io.github.deadline.benchmarks.overload;

import io.github.deadline.benchmarks.overload.Scenario.Limit;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The workloads. A pool of 4 with queries of 40 ms can serve about 100 requests a second. */
final class Scenarios {

    private static final int SECONDS = 13;

    private Scenarios() {}

    static List<Scenario> all() {
        return Stream.concat(atThePool().stream(), Bottlenecks.all().stream()).toList();
    }

    private static List<Scenario> atThePool() {
        return List.of(
                new Scenario("surge-2x-1s", SECONDS).route(200, 40, 1000),
                // A plain queue takes 16 s to grow as long as this budget.
                new Scenario("surge-2x-8s", 26).route(200, 40, 8000),
                new Scenario("surge-6.8x-1s", SECONDS).route(680, 40, 1000),
                new Scenario("surge-6.8x-8s", SECONDS).route(680, 40, 8000),
                with(new Scenario("three-borrows", SECONDS).route(100, 120, 1000), it -> it.work = Work.THREE_BORROWS),
                mixed(new Scenario("mixed", SECONDS).route(160, 10, 250).route(52, 200, 2000)),
                with(new Scenario("slow-database", 19).route(70, 40, 1000), it -> {
                    it.slowdown = 4;
                    it.measuredUntil = 15;
                }),
                new Scenario("bursts", 16).route(35, 40, 1000).bursts(70, 2).servable(),
                new Scenario("no-overload", SECONDS).route(70, 40, 1000).servable(),
                with(new Scenario("short-borrows", SECONDS).route(286, 42, 1000), it -> it.work = Work.THREE_BORROWS),
                with(new Scenario("pool-2", SECONDS).route(150, 40, 1000), it -> it.poolSize = 2),
                with(new Scenario("pool-50", SECONDS).route(500, 200, 1000), it -> it.poolSize = 50),
                // Log-normal, with a mean of 40 ms and a 99th percentile of 310 ms.
                new Scenario("heavy-tail", SECONDS)
                        .route(300, random -> (int) Math.ceil(20 * Math.exp(1.18 * random.nextGaussian())), 1000),
                with(new Scenario("200-routes", SECONDS), it -> {
                    for (int route = 0; route < 200; route++) {
                        it.route(1.5, 10 + route % 7 * 10, 1000);
                    }
                }),
                with(new Scenario("transactions", SECONDS).route(300, 40, 1000), it -> it.work = Work.TRANSACTION),
                with(new Scenario("nested", SECONDS).route(200, 40, 1000), it -> it.work = Work.NESTED),
                with(new Scenario("retries", SECONDS).route(200, 40, 1000), it -> it.attempts = 3),
                mixed(new Scenario("long-reports", 18).route(160, 10, 100).route(12, 900, 5000)),
                new Scenario("large-bursts", 13)
                        .route(5, 40, 8000)
                        .bursts(300, 4.5)
                        .servable(),
                with(new Scenario("virtual-threads", 12).route(1200, 60, 60_000).servable(), it -> {
                    it.poolSize = 20;
                    it.leastJava = 21;
                    it.peers = List.of(Peer.STOCK, Peer.STARTER);
                    it.settings = List.of(
                            "--spring.threads.virtual.enabled=true",
                            "--server.tomcat.max-connections=16000",
                            "--spring.datasource.hikari.connection-timeout=60000");
                }));
    }

    /** Runs the code of every peer, refusals included. */
    static Scenario warmUp() {
        return new Scenario("warm-up", 8)
                .route(70, 100, 300)
                .route(Work.THIRD_PARTY, 60, 100, 300)
                .route(Work.NETTY_POOL, 20, 10, 300)
                .route(Work.PUBLISH, 10, 1, 300);
    }

    private static Scenario mixed(Scenario scenario) {
        scenario.limit = Limit.MOST_ANSWERS;
        scenario.peers =
                Stream.of(Peer.values()).filter(peer -> peer != Peer.GRADIENT2).toList();
        return scenario;
    }

    static Scenario with(Scenario scenario, Consumer<Scenario> change) {
        change.accept(scenario);
        return scenario;
    }
}
