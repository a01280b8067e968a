package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Visit;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An order writes in inventory and then in orders. Its deadline is made to fall everywhere along that way. */
class BudgetSweepIT {

    private static final int ORDERS = Integer.getInteger("sweep.orders", 300);
    private static final int AT_ONCE = 6;
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final Pattern NO_EFFECTS = Pattern.compile("\"effects\":\\s*\"none");

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void noBudgetLeavesSeatsReservedWithoutAnOrder(RunningShops running) {
        Shop shop = running.get();
        int seatsBefore = shop.seatsLeft(shop.arena());
        int ordersBefore = shop.buyers(shop.arena()).size();
        // Two connections for six customers, so that some deadlines fall in the wait for one.
        shop.inventory().database(Duration.ofMillis(15), 2);
        shop.orders().database(Duration.ofMillis(15), 10);

        Map<String, Visit> visits = sweep(shop);
        shop.settle();
        shop.orders().database(Duration.ZERO, 10);

        List<String> buyers = shop.buyers(shop.arena());
        assertThat(seatsBefore - shop.seatsLeft(shop.arena())).isEqualTo(buyers.size() - ordersBefore);
        assertThat(buyers).doesNotHaveDuplicates();
        assertThat(visits).allSatisfy((customer, visit) -> {
            assertThat(visit.status()).isIn(201, 503, 504);
            if (visit.succeeded()) {
                assertThat(buyers).contains(customer);
            } else if (NO_EFFECTS.matcher(visit.body()).find()) {
                assertThat(buyers).doesNotContain(customer);
            }
        });
        assertThat(visits.values())
                .as("the sweep has orders that were cut, that were finished late, and that were in time")
                .anyMatch(visit -> !visit.succeeded())
                .anyMatch(visit -> visit.succeeded() && !visit.succeededInTime())
                .anyMatch(Visit::succeededInTime);
    }

    /** Budgets are drawn up to 1.5 times what an order took lately, so that they suit a machine of any speed. */
    private static Map<String, Visit> sweep(Shop shop) {
        Random random = new Random(1);
        Map<String, Visit> visits = new HashMap<>();
        // The first wave has no time at all, so that some orders are stopped however the later budgets fall.
        double usualMillis = 0;
        while (visits.size() < ORDERS) {
            Map<String, CompletableFuture<Visit>> wave = new HashMap<>();
            for (int i = 0; i < AT_ONCE; i++) {
                // The first of each wave has all the time it needs, and is the yardstick for the next.
                Duration budget = i == 0 ? LONG : Duration.ofMillis((long) (random.nextDouble() * 1.5 * usualMillis));
                String customer = "sweep-" + (visits.size() + i);
                wave.put(customer, new Customers(shop.gateway(), budget, LONG).order(shop.arena(), customer));
            }
            usualMillis = wave.get("sweep-" + visits.size()).join().waitedMillis();
            wave.forEach((customer, visit) -> visits.put(customer, visit.join()));
        }
        return visits;
    }
}
