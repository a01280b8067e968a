package io.github.deadline.benchmarks.retries;

import static java.time.Duration.ofSeconds;

import io.github.deadline.sample.demo.Comparison;
import io.github.deadline.sample.demo.DuplicateOrders;
import io.github.deadline.sample.demo.Scenarios;
import io.github.deadline.sample.demo.rig.Shop;
import java.util.List;
import java.util.Map;

/** The starter beside stock Resilience4j with three attempts at each layer, and beside retries at the edge only. */
public final class RetriesBenchmark {

    private RetriesBenchmark() {}

    /** Three attempts at the gateway, and {@code attemptsBelow} at each layer under it. */
    private record Contender(Shop shop, int attemptsBelow) {

        Scenarios scenarios() {
            shop.attempts(3, attemptsBelow);
            return new Scenarios(shop);
        }
    }

    public static void main(String[] args) {
        try (Shop stock = new Shop(Shop.STOCK);
                Shop starter = new Shop(Map.of())) {
            warmUp(stock);
            warmUp(starter);
            compare(stock, starter);
        }
    }

    /** Cold services need twice the CPU, which on two cores would decide the results. Failure paths are cold too. */
    private static void warmUp(Shop shop) {
        shop.warmUp(30);
        shop.attempts(1, 1);
        Scenarios scenarios = new Scenarios(shop);
        scenarios.flakyVenue(100, ofSeconds(10));
        scenarios.deadVenue(60, ofSeconds(4));
        scenarios.slowVenue(20, ofSeconds(1));
    }

    private static void compare(Shop stock, Shop starter) {
        Contender everyLayer = new Contender(stock, 3);
        var all = new Comparison<>(List.of(
                Map.entry("stock", everyLayer),
                Map.entry("edge only", new Contender(stock, 1)),
                Map.entry("starter", new Contender(starter, 3))));

        // At the others' rate, 27 calls a request would measure the CPU.
        all.run(
                "Dead venue, 60 requests a second (stock: 10)",
                each -> each.scenarios().deadVenue(each.equals(everyLayer) ? 10 : 60, ofSeconds(10)));
        all.run(
                "Venue takes 5 s, 10 requests a second",
                each -> each.scenarios().slowVenue(10, ofSeconds(2)));
        all.run(
                "Venue fails 2%, 100 requests a second",
                each -> each.scenarios().flakyVenue(100, ofSeconds(10)));
        all.run(
                "Stalled venue at 90 requests a second, healthy venue at 30",
                each -> each.scenarios().stalledNeighbour(90, ofSeconds(5)));

        everyLayer.scenarios().fixTimeoutAt300Millis();
        all.run(
                "Latency steps from 200 to 310 ms, 30 requests a second; fixed 300 ms or adaptive (starter)",
                each -> each.scenarios().latencyStep(30, ofSeconds(3)));

        // Orders are never retried, so retries at the edge only would be the stock shop again.
        new Comparison<>(List.of(Map.entry("stock", stock), Map.entry("starter", starter)))
                .run("One keyed order, 1,000 times at once to two instances", DuplicateOrders::send);
    }
}
