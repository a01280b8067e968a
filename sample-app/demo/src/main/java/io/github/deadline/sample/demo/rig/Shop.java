package io.github.deadline.sample.demo.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.sample.lab.Span;
import io.github.deadline.sample.lab.SpanBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A whole running shop: gateway, orders and inventory, and the two venues behind them. */
public final class Shop implements AutoCloseable {

    /** Settings for a shop without the starter: Spring Boot and Resilience4j as they come. */
    public static final Map<String, String> STOCK = Map.of("deadline.enabled", "false");

    public static final int POOL_SIZE = 4;

    private static final Duration PATIENT = Duration.ofSeconds(60);

    private final Venue arena = new Venue(1);
    private final Venue theatre = new Venue(2);
    private final SharedDatabase ordersDatabase = new SharedDatabase();
    private final Map<String, String> ordersSettings = new HashMap<>(ordersDatabase.settings());
    private final Service inventory;
    private final Service orders;
    private final Service gateway;

    /** Launches the services, each with {@code settings} over its application.yml. Call {@link #warmUp} next. */
    public Shop(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("shop.venues.arena", arena.address());
        all.put("shop.venues.theatre", theatre.address());
        all.put("lab.webhook-proxy", arena.address());
        inventory = new Service("inventory", all);
        all.remove("lab.webhook-proxy");
        all.put("shop.inventory", inventory.address());
        ordersSettings.putAll(all);
        orders = new Service("orders", ordersSettings);
        all.put("shop.orders", orders.address());
        gateway = new Service("gateway", all);
    }

    public Service gateway() {
        return gateway;
    }

    public Service orders() {
        return orders;
    }

    public Service inventory() {
        return inventory;
    }

    public Venue arena() {
        return arena;
    }

    public Venue theatre() {
        return theatre;
    }

    /** Launches another instance of orders on the same database. The caller closes it. */
    public Service launchSecondOrders() {
        return new Service("orders", ordersSettings);
    }

    /** Waits for the services, then runs their code for success and failure until it is loaded and compiled. */
    public void warmUp(int rounds) {
        services().forEach(Service::awaitReady);
        Customers customers = new Customers(gateway, PATIENT, PATIENT);
        Loopback.await(
                "a first quote", () -> customers.get(arena.quote()).join().succeeded());
        arena.become(Venue.Condition.DEAD);
        customers.get(arena.quote()).join();
        Customers hurried = new Customers(gateway, Duration.ofMillis(100), PATIENT);
        arena.become(Venue.Condition.taking(150));
        hurried.get(arena.quote()).join();
        inventory.database(Duration.ofMillis(150), POOL_SIZE);
        together(2 * POOL_SIZE, hurried);
        endFaults();
        for (int round = 0; round < rounds; round++) {
            together(POOL_SIZE, customers);
        }
        recover();
    }

    /** Sets the most attempts at the gateway, and at each of the two layers below it. */
    public void attempts(int atTheEdge, int below) {
        gateway.attempts(atTheEdge);
        orders.attempts(below);
        inventory.attempts(below);
    }

    /** Ends all faults, lets the services finish their work, and forgets what was counted. */
    public void recover() {
        endFaults();
        settle();
        arena.collectCalls();
        theatre.collectCalls();
    }

    public void endFaults() {
        arena.become(Venue.Condition.HEALTHY);
        theatre.become(Venue.Condition.HEALTHY);
        inventory.database(Duration.ZERO, POOL_SIZE);
    }

    /** The services whose processes have ended. */
    public List<Service> stopped() {
        return services().stream()
                .filter(service -> !service.process().isAlive())
                .toList();
    }

    /** The spans that have finished since they were last collected. */
    public SpanBatch collectSpans() {
        List<Span> finished = new ArrayList<>();
        int open = 0;
        // Callers first: work moves downwards, so none slips between two services.
        for (Service service : services()) {
            SpanBatch batch = service.collectSpans();
            finished.addAll(batch.finished());
            open += batch.open();
        }
        return new SpanBatch(finished, open);
    }

    /** Waits until no service has work left, and collects the spans. */
    public List<Span> settle() {
        List<Span> spans = new ArrayList<>();
        Loopback.await("the services to finish their work", () -> {
            SpanBatch batch = collectSpans();
            spans.addAll(batch.finished());
            return batch.open() == 0 && batch.finished().isEmpty();
        });
        return spans;
    }

    public int seatsLeft(Venue venue) {
        return read(inventory, venue.event()).required("seatsLeft").asInt();
    }

    /** The customer of each order for {@code venue}. */
    public List<String> buyers(Venue venue) {
        return read(orders, venue.event() + "/orders").findValuesAsText("customer");
    }

    @Override
    public void close() {
        services().forEach(Service::close);
        arena.close();
        theatre.close();
        ordersDatabase.close();
    }

    private void together(int requests, Customers customers) {
        IntStream.range(0, requests)
                .mapToObj(request -> customers.get(arena.quote()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private List<Service> services() {
        return List.of(gateway, orders, inventory);
    }

    private static JsonNode read(Service service, String path) {
        Visit visit = new Customers(service, PATIENT, PATIENT).get(path).join();
        if (!visit.succeeded()) {
            throw new IllegalStateException("Could not read " + path + ": " + visit);
        }
        try {
            return new ObjectMapper().readTree(visit.body());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
