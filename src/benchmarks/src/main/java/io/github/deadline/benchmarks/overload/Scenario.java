package io.github.deadline.benchmarks.overload;

import io.github.deadline.fixtures.OpenLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A workload, and how it is scored. {@link Scenarios} lists them. */
final class Scenario {

    private static final int PINGS_PER_SECOND = 10;

    /** What counts as 100%. */
    enum Limit {
        /** All of the pool's time goes into good answers. */
        POOL_TIME,
        /** The most answers that the pool could give: the cheap route's, and then the other's. */
        MOST_ANSWERS,
        /** Every request is answered. */
        ALL_REQUESTS
    }

    /** Poisson arrivals at one route, from {@code from} to {@code to} seconds. */
    record Flow(
            int route,
            double perSecond,
            double from,
            double to,
            ToIntFunction<Random> millis,
            int budgetMillis,
            @Nullable Work work) {}

    /** When a surge begins and ends, in seconds. */
    static final double SURGE_FROM = 2;

    static final double SURGE_TO = 11;

    /** Something that happens to a service with no overload. */
    enum Mishap {
        NONE,
        LOCK,
        PAUSE,
        COLD_START
    }

    final String name;
    final double seconds;
    final List<Flow> flows = new ArrayList<>();
    int poolSize = 4;

    /** How many requests the scarce thing serves at once, if that is not the pool. */
    @Nullable
    Integer capacity;

    /** The size that the other limiters are given, if that is not the capacity. */
    @Nullable
    Integer handSize;

    int instances = 1;
    boolean surges;
    boolean aloneOnTheMachine;
    Mishap mishap = Mishap.NONE;
    String page = "overload";

    Work work = Work.ONE_QUERY;
    Limit limit = Limit.POOL_TIME;
    int attempts = 1;

    /** The database is this many times slower from the first second until {@link #measuredUntil}. */
    int slowdown = 1;

    double measuredFrom = 3;
    double measuredUntil;
    List<Peer> peers = Peer.global();
    List<String> settings = List.of();
    int leastJava = 17;

    Scenario(String name, double seconds) {
        this.name = name;
        this.seconds = seconds;
        this.measuredUntil = seconds;
    }

    /** Adds a route. */
    Scenario route(double perSecond, int millis, int budgetMillis) {
        return route(perSecond, random -> millis, budgetMillis);
    }

    Scenario route(double perSecond, ToIntFunction<Random> millis, int budgetMillis) {
        flows.add(new Flow(routes(), perSecond, 0, seconds, millis, budgetMillis, null));
        return this;
    }

    /** Adds to the first route a burst of about {@code count} requests in 100 ms, every {@code period} seconds. */
    Scenario bursts(int count, double period) {
        Flow base = flows.get(0);
        for (double at = 1; at < seconds; at += period) {
            flows.add(new Flow(0, count * 10, at, at + 0.1, base.millis(), base.budgetMillis(), null));
        }
        return this;
    }

    /** Adds a route with work of its own. */
    Scenario route(Work work, double perSecond, int millis, int budgetMillis) {
        flows.add(new Flow(routes(), perSecond, 0, seconds, random -> millis, budgetMillis, work));
        return this;
    }

    /** Multiplies the latest route's rate for a while. It is scored from 2 s after that begins. */
    Scenario surge(double times) {
        Flow calm = flows.get(flows.size() - 1);
        double more = calm.perSecond() * (times - 1);
        flows.add(new Flow(calm.route(), more, SURGE_FROM, SURGE_TO, calm.millis(), calm.budgetMillis(), calm.work()));
        surges = true;
        measuredFrom = SURGE_FROM + 2;
        measuredUntil = SURGE_TO;
        return this;
    }

    int capacity() {
        return capacity != null ? capacity : poolSize;
    }

    /** Scores it by the share of all requests that is answered. */
    Scenario servable() {
        limit = Limit.ALL_REQUESTS;
        measuredFrom = 0;
        return this;
    }

    int routes() {
        return (int) flows.stream().mapToInt(Flow::route).distinct().count();
    }

    List<Call> schedule(long seed) {
        Random random = new Random(seed);
        List<Call> calls = new ArrayList<>();
        for (Flow flow : flows) {
            for (double at : arrivals(flow.perSecond(), flow.from(), flow.to(), random)) {
                int millis = flow.millis().applyAsInt(random);
                Work done = Objects.requireNonNullElse(flow.work(), work);
                calls.add(new Call(
                        at, Routes.path(flow.route(), done, millis), flow.route(), done, millis, flow.budgetMillis()));
            }
        }
        arrivals(PINGS_PER_SECOND, 0, seconds, random).forEach(at -> calls.add(Call.withoutDatabase(at, "/ping")));
        if (slowdown > 1) {
            calls.add(Call.withoutDatabase(1, "/slow?factor=" + slowdown));
            calls.add(Call.withoutDatabase(measuredUntil, "/slow?factor=1"));
        }
        if (mishap == Mishap.LOCK) {
            calls.add(Call.withoutDatabase(SURGE_FROM, "/lock"));
        }
        calls.sort(Comparator.comparingDouble(Call::at));
        return calls;
    }

    private static List<Double> arrivals(double perSecond, double from, double to, Random random) {
        return new OpenLoop(perSecond, Duration.ofMillis(Math.round((to - from) * 1000)), random.nextLong())
                .offsets().stream().map(offset -> from + offset / 1e9).toList();
    }
}
