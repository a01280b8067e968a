package io.github.deadline.sample.demo;

import io.github.deadline.fixtures.OpenLoop;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Measures;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Venue;
import io.github.deadline.sample.demo.rig.Venue.Condition;
import io.github.deadline.sample.demo.rig.Visit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Kinds of trouble for a running shop. Each one leaves the shop healthy and idle, as it found it. */
public final class Scenarios {

    public static final Duration BUDGET = Duration.ofMillis(500);
    public static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final long SEED = 1;

    private final Shop shop;
    private final Customers customers;

    public Scenarios(Shop shop) {
        this(shop, BUDGET, PATIENCE);
    }

    Scenarios(Shop shop, Duration budget, Duration patience) {
        this.shop = shop;
        this.customers = new Customers(shop.gateway(), budget, patience);
    }

    /** The venue takes 5 s to answer. */
    public Map<Figure, Double> slowVenue(int perSecond, Duration length) {
        return slowVenue(Condition.STALLED, perSecond, length);
    }

    Map<Figure, Double> slowVenue(Condition stall, int perSecond, Duration length) {
        shop.arena().become(stall);
        Measures run = measure(shop.arena().quote(), perSecond, length);
        return finish(Map.of(
                Figure.WAITED, run.waited(0.5),
                Figure.WORK_AFTER_LEAVING, run.workAfterLeaving(),
                Figure.LATEST_WORK, run.latestWork(),
                Figure.CALLS_PER_REQUEST, callsPerRequest(run)));
    }

    /** Queries take 160 ms, so that the pool can serve 25 a second. */
    public Map<Figure, Double> fullPool(int perSecond, Duration length) {
        shop.inventory().database(Duration.ofMillis(160), Shop.POOL_SIZE);
        Measures run = measure(shop.arena().event(), perSecond, length);
        return finish(Map.of(
                Figure.WAITED, run.waited(0.5),
                Figure.WORK_AFTER_LEAVING, run.workAfterLeaving(),
                Figure.POOL_WAIT, run.poolWait(0.99),
                Figure.GOODPUT, run.count(Visit::succeededInTime) * 1000.0 / length.toMillis()));
    }

    /** The venue fails every call at once. One patient request goes first, and then the load. */
    public Map<Figure, Double> deadVenue(int perSecond, Duration length) {
        shop.arena().become(Condition.DEAD);
        Duration patience = customers.patience();
        new Customers(shop.gateway(), patience, patience)
                .get(shop.arena().quote())
                .join();
        shop.settle();
        double callsForOne = (double) shop.arena().collectCalls();
        Measures run = measure(shop.arena().quote(), perSecond, length);
        return finish(Map.of(
                Figure.REQUESTS,
                (double) run.visits().size(),
                Figure.CALLS_FOR_ONE,
                callsForOne,
                Figure.CALLS_PER_REQUEST,
                callsPerRequest(run),
                Figure.LATEST_WORK,
                run.latestWork()));
    }

    /** The venue fails 2% of its calls at random. */
    public Map<Figure, Double> flakyVenue(int perSecond, Duration length) {
        shop.arena().become(Condition.FLAKY);
        Measures run = measure(shop.arena().quote(), perSecond, length);
        return finish(Map.of(
                Figure.REQUESTS, (double) run.visits().size(),
                Figure.SUCCEEDED, run.percent(Visit::succeededInTime),
                Figure.CALLS_PER_REQUEST, callsPerRequest(run)));
    }

    /** The arena stalls while the theatre, with a third of its traffic, stays healthy. */
    public Map<Figure, Double> stalledNeighbour(int arenaPerSecond, Duration length) {
        shop.arena().become(Condition.STALLED);
        var arena = CompletableFuture.supplyAsync(
                () -> send(shop.arena().quote(), arenaPerSecond, length), task -> new Thread(task).start());
        Measures theatre = new Measures(send(shop.theatre().quote(), arenaPerSecond / 3, length), List.of());
        arena.join();
        return finish(Map.of(
                Figure.REQUESTS,
                (double) theatre.visits().size(),
                Figure.GOODPUT_LOST,
                100 - theatre.percent(Visit::succeededInTime)));
    }

    /** Gives a stock shop what it has in place of an adaptive timeout: one that suits a latency of 200 ms. */
    public void fixTimeoutAt300Millis() {
        shop.inventory().restart(Map.of("spring.http.client.read-timeout", "300ms"));
        shop.warmUp(10);
    }

    /** The theatre takes 200 ms for {@code length}, and then 310 ms for as long again. */
    public Map<Figure, Double> latencyStep(int perSecond, Duration length) {
        Venue theatre = shop.theatre();
        theatre.become(Condition.taking(200));
        send(theatre.quote(), perSecond, length);
        theatre.become(Condition.taking(310));
        Measures run = new Measures(send(theatre.quote(), perSecond, length), List.of());
        return finish(Map.of(
                Figure.REQUESTS, (double) run.visits().size(),
                Figure.ERRORS, (double) run.count(visit -> !visit.succeededInTime())));
    }

    private List<Visit> send(String path, int perSecond, Duration length) {
        return new OpenLoop(perSecond, length, SEED)
                .run(due -> customers.get(path, due))
                .join();
    }

    private Measures measure(String path, int perSecond, Duration length) {
        return new Measures(send(path, perSecond, length), shop.settle());
    }

    private double callsPerRequest(Measures run) {
        return (double) shop.arena().collectCalls() / run.visits().size();
    }

    private Map<Figure, Double> finish(Map<Figure, Double> figures) {
        shop.recover();
        return figures;
    }
}
