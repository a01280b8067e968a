package io.github.deadline.sample.demo;

import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Sends one keyed order 1,000 times at once, to two instances of orders that share a database. */
public final class DuplicateOrders {

    private static final int COPIES = 1000;
    private static final Duration PATIENT = Duration.ofSeconds(60);

    private DuplicateOrders() {}

    public static Map<Figure, Double> send(Shop shop) {
        try (Service second = shop.launchSecondOrders()) {
            second.awaitReady();
            List<Customers> instances =
                    List.of(new Customers(shop.orders(), PATIENT, PATIENT), new Customers(second, PATIENT, PATIENT));
            // A cold instance would join the race only when it is over.
            instances.forEach(
                    instance -> instance.order(shop.arena(), newCustomer()).join());

            String customer = newCustomer();
            int seats = shop.seatsLeft(shop.arena());
            IntStream.range(0, COPIES)
                    .mapToObj(copy -> instances.get(copy % 2).order(shop.arena(), customer))
                    .toList()
                    .forEach(CompletableFuture::join);
            shop.recover();
            return Map.of(
                    Figure.ROWS, (double) Collections.frequency(shop.buyers(shop.arena()), customer),
                    Figure.SEATS_TAKEN, (double) (seats - shop.seatsLeft(shop.arena())));
        }
    }

    private static String newCustomer() {
        return UUID.randomUUID().toString();
    }
}
