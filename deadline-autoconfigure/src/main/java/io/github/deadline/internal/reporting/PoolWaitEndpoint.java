package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.reporting.SlidingWindow.Span;
import io.github.deadline.internal.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** How long borrowers wait for each connection pool, and why. */
@Endpoint(id = "poolwait")
public final class PoolWaitEndpoint implements Events {

    private static final int TOP_ROUTES = 5;

    /** Fewer loans than this say little about a pool's usual load. */
    private static final int FEWEST_CALM_LOANS = 10;

    private static final double NEWEST_CALM_WEIGHT = 0.25;

    private static final long SHORTEST_STANDSTILL_MILLIS = 1_000;

    private final Map<String, Pool> pools = new ConcurrentHashMap<>();
    private final Clock clock;
    private final Duration window;
    private final boolean openInView;

    /** The endpoint's body. */
    public record Report(Map<String, View> pools) implements OperationResponseBody {}

    /**
     * One pool over the window. {@code waiting}, {@code active} and {@code size} are as of now.
     *
     * @param utilization the share of the pool's time in which connections were held
     * @param offeredUtilization the same if every borrower had been served, so above 1 in overload
     * @param heldAfterDeadlineMs connection time spent for callers who had left
     * @param topRoutes the routes that held most, with their shares
     */
    public record View(
            PoolVerdict verdict,
            Millis waitMs,
            Millis holdMs,
            int waiting,
            int active,
            int size,
            double utilization,
            long timeouts,
            long refused,
            PoolLoad load,
            @Nullable PoolLoad calmLoad,
            double offeredUtilization,
            double meanWaitMs,

            double heldAfterDeadlineMs,
            Map<String, Double> topRoutes) {}

    public PoolWaitEndpoint(Clock clock, Duration window, boolean openInView) {
        this.openInView = openInView;
        this.clock = clock;
        this.window = window;
    }

    @ReadOperation
    public Report report() {
        Map<String, View> views = new TreeMap<>();
        pools.forEach((name, pool) -> views.put(name, pool.view()));
        return new Report(views);
    }

    @Override
    public void poolAdded(String name, PoolState state) {
        Pool pool = pools.computeIfAbsent(name, key -> new Pool(state));
        pool.state = state;
        pool.loans.clear();
    }

    @Override
    public void poolWaited(String name, long waitNanos, PoolOutcome outcome) {
        Pool pool = pools.get(name);
        if (pool != null) {
            if (outcome == PoolOutcome.ACQUIRED) {
                pool.lastMoved = clock.nanoTime();
            }
            boolean full = PoolTally.isHeldUp(waitNanos, outcome) && pool.isNearlyFull();
            pool.recent.update(tally -> tally.waited(waitNanos, outcome, full));
        }
    }

    @Override
    public void poolLent(String name, Budget budget) {
        Pool pool = pools.get(name);
        if (pool != null) {
            pool.loans.lent(budget.request());
        }
    }

    @Override
    public void poolReleased(String name, Budget budget, long holdNanos, long sqlNanos) {
        Pool pool = pools.get(name);
        if (pool != null) {
            String route = budget.request().route();
            long now = clock.nanoTime();
            long overrun = Math.min(holdNanos, budget.overrunAt(now));
            pool.lastMoved = now;
            pool.loans.returned(budget.request());
            pool.recent.update(tally -> tally.held(route, holdNanos, sqlNanos, overrun));
        }
    }

    private final class Pool {

        private final SlidingWindow<PoolTally> recent = new SlidingWindow<>(clock, window, PoolTally::new, this::learn);

        private final OpenLoans loans = new OpenLoans();

        /** Replaced when a refresh builds the pool anew. */
        private volatile PoolState state;

        private volatile @Nullable PoolLoad calm;

        /** When a connection was last lent or given back. */
        private volatile long lastMoved = clock.nanoTime();

        Pool(PoolState state) {
            this.state = state;
        }

        /** A connection or two may be on their way from one borrower to the next. */
        boolean isNearlyFull() {
            return state.active() * 2 >= state.size();
        }

        private void learn(Span<PoolTally> slice) {
            if (!slice.tally().isContended() && slice.tally().holds.getTotalCount() >= FEWEST_CALM_LOANS) {
                PoolLoad before = calm;
                calm = before == null ? PoolLoad.of(slice) : before.blend(PoolLoad.of(slice), NEWEST_CALM_WEIGHT);
            }
        }

        View view() {
            Span<PoolTally> span = recent.read();
            PoolTally tally = span.tally();
            PoolLoad load = PoolLoad.of(span);
            int size = state.size();
            int active = state.active();
            int waiting = state.waiting();
            Millis holdMs = Millis.of(tally.holds);
            // Waits and loans count when they end, so the window still looks healthy when everything has just stopped.
            double stillMs = (clock.nanoTime() - lastMoved) / 1e6;
            boolean stuck = waiting > 0 && stillMs > Math.max(SHORTEST_STANDSTILL_MILLIS, holdMs.max());
            PoolVerdict.Facts facts = new PoolVerdict.Facts(
                    size, active, stuck, state.connectFailure(), loans.leaked(active), loans.running(), openInView);
            return new View(
                    PoolVerdict.of(tally, load, calm, facts),
                    Millis.of(tally.waits),
                    holdMs,
                    waiting,
                    facts.active(),
                    size,
                    Math.min(1, Millis.ratio(tally.holdNanos, size * span.nanos())),
                    tally.timeouts,
                    tally.refused,
                    load,
                    calm,
                    Millis.round(load.connections() / Math.max(1, size)),
                    Millis.round(tally.waits.getMean() / 1e3),
                    Millis.round(tally.overrunNanos / 1e6),
                    topRoutes(tally));
        }

        private static Map<String, Double> topRoutes(PoolTally tally) {
            Map<String, Double> shares = new LinkedHashMap<>();
            tally.holdNanosByRoute.toMap().entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(TOP_ROUTES)
                    .forEach(route -> shares.put(route.getKey(), Millis.ratio(route.getValue(), tally.holdNanos)));
            return shares;
        }
    }
}
