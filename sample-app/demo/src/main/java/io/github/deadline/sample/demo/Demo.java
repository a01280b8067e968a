package io.github.deadline.sample.demo;

import static java.time.Duration.ofSeconds;

import io.github.deadline.sample.demo.live.LivePage;
import io.github.deadline.sample.demo.rig.Shop;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** {@code mvn -q -Pdemo} compares the shop without the starter and with it; {@code -Ddemo=live} serves the page. */
public final class Demo {

    private Demo() {}

    public static void main(String[] args) {
        switch (args.length == 0 ? "compare" : args[0]) {
            case "compare" -> compare();
            case "live" -> LivePage.main(Arrays.copyOfRange(args, 1, args.length));
            default -> throw new IllegalArgumentException("-Ddemo is 'compare' or 'live', but is '" + args[0] + "'");
        }
    }

    private static void compare() {
        System.out.println("Starting two ticket shops (gateway -> orders -> inventory), with the starter off and on");
        try (Shop off = new Shop(Shop.STOCK);
                Shop on = new Shop(Map.of())) {
            off.warmUp(50);
            System.out.println("Warming up");
            on.warmUp(50);
            System.out.printf(
                    "Each request has a budget of %d ms, and its user hangs up after %d ms.%n"
                            + "Each service makes up to 3 attempts of 1 s at a call, with Resilience4j.%n",
                    Scenarios.BUDGET.toMillis(), Scenarios.PATIENCE.toMillis());
            System.out.println("The shops need two idle cores. On a busy machine the figures only show a lack of CPU.");
            play(off, on);
        }
        System.out.printf("%nTry it by hand: mvn -q -Pdemo -Ddemo=live%n");
    }

    private static void play(Shop off, Shop on) {
        var shops = new Comparison<>(List.of(Map.entry("starter off", off), Map.entry("starter on", on)));
        shops.run("A slow dependency: the venue takes 5 s", shop -> new Scenarios(shop).slowVenue(10, ofSeconds(1)));
        shops.run("A full pool: 50 requests a second where 25 fit, with no retries", shop -> {
            shop.attempts(1, 1);
            var figures = new Scenarios(shop).fullPool(50, ofSeconds(3));
            shop.attempts(3, 3);
            return figures;
        });
        shops.run(
                "A flaky dependency: the venue fails 2% of its calls",
                shop -> new Scenarios(shop).flakyVenue(100, ofSeconds(2)));
        shops.run(
                "A retry storm: the venue is dead, at 5 requests a second (off) or 100 (on)",
                shop -> new Scenarios(shop).deadVenue(shop == off ? 5 : 100, ofSeconds(3)));
        shops.run(
                "A stalled neighbour: one venue hangs and the other is healthy",
                shop -> new Scenarios(shop).stalledNeighbour(90, ofSeconds(2)));
        new Scenarios(off).fixTimeoutAt300Millis();
        shops.run(
                "A slower dependency: from 200 to 310 ms, under a fixed 300 ms (off) or an adaptive timeout (on)",
                shop -> new Scenarios(shop).latencyStep(30, ofSeconds(1)));
        new Comparison<>(List.of(Map.entry("starter on", on)))
                .run("Duplicates: one keyed order, 1,000 times at once to two instances", DuplicateOrders::send);
    }
}
