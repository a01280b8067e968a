package io.github.deadline.sample.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Venue.Condition;
import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShopIT {

    private static final Duration LONG = ofSeconds(30);

    @ParameterizedTest
    @EnumSource
    void sellsATicket(RunningShops running) {
        Shop shop = running.get();
        Customers customers = new Customers(shop.gateway(), LONG, LONG);
        int seats = shop.seatsLeft(shop.theatre());

        assertThat(customers.get(shop.theatre().quote()).join().body())
                .isEqualTo("{\"priceCents\":4500,\"feeCents\":250}");
        assertThat(customers.order(shop.theatre(), "Ada").join().status()).isEqualTo(201);

        assertThat(shop.buyers(shop.theatre())).containsOnlyOnce("Ada");
        assertThat(shop.seatsLeft(shop.theatre())).isEqualTo(seats - 1);
    }

    @Test
    void customersOwnMistakesKeepTheirStatus() {
        Shop shop = RunningShops.H2.get();
        Customers customers = new Customers(shop.gateway(), LONG, LONG);

        assertThat(customers.get("/events/99").join().status()).isEqualTo(404);
        assertThat(customers.order(shop.arena(), "x".repeat(101)).join().status())
                .isEqualTo(400);
    }

    @Test
    void everyServiceStopsWhenTheBudgetEndsInAStalledVenue() {
        Shop shop = RunningShops.H2.get();
        Condition stall = new Condition(ofSeconds(25), 0);

        Map<Figure, Double> figures = new Scenarios(shop, ofSeconds(3), LONG).slowVenue(stall, 10, ofMillis(500));

        assertThat(figures.get(Figure.WAITED)).isBetween(2700.0, 12_000.0);
        assertThat(figures.get(Figure.LATEST_WORK)).isLessThan(9000);
        assertThat(figures.get(Figure.CALLS_PER_REQUEST)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void budgetFromTheGatewayCancelsAQueryTwoServicesAway(RunningShops running) {
        Shop shop = running.get();
        shop.inventory().database(ofSeconds(20), Shop.POOL_SIZE);

        Visit visit = new Customers(shop.gateway(), ofSeconds(3), LONG)
                .get(shop.arena().event())
                .join();
        List<Span> spans = shop.settle();

        assertThat(visit.status()).isEqualTo(504);
        assertThat(spans)
                .filteredOn(span -> span.kind() == Span.Kind.SQL)
                .singleElement()
                .satisfies(query -> assertThat(query.micros()).isLessThan(10_000_000));
        assertThat(spans)
                .filteredOn(span ->
                        span.kind() == Span.Kind.REQUEST && span.service().equals("inventory"))
                .singleElement()
                .satisfies(request -> assertThat(request.tags()).containsValue("sql"));
    }

    @Test
    void deadVenueGets27CallsFromTheStockShop() {
        assertThat(callsToADeadVenue(RunningShops.STOCK.get())).isEqualTo(27);
    }

    @Test
    void deadVenueIsRetriedOnlyByTheLayerNextToIt() {
        assertThat(callsToADeadVenue(RunningShops.H2.get())).isBetween(1L, 3L);
    }

    @Test
    void duplicateOrdersAtTwoInstancesMakeOneRow() {
        assertThat(DuplicateOrders.send(RunningShops.POSTGRESQL.get()))
                .containsEntry(Figure.ROWS, 1.0)
                .containsEntry(Figure.SEATS_TAKEN, 1.0);
    }

    private static long callsToADeadVenue(Shop shop) {
        shop.arena().become(Condition.DEAD);
        Visit visit = new Customers(shop.gateway(), LONG, LONG)
                .get(shop.arena().quote())
                .join();
        assertThat(visit.status()).isEqualTo(502);
        return shop.arena().collectCalls();
    }
}
