package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What became of each route's requests. */
public final class RouteFigures implements Events {

    private final Clock clock;
    private final ByName<Route> routes;

    /**
     * The requests of one route, or of all.
     *
     * @param outcomes they add up to {@code requests}
     * @param expiries by phase, including those that the application recovered from
     * @param wouldHaveStopped what enforcing would have done, such as {@code cut in sql, then succeeded}
     * @param overruns by reason
     */
    public record View(
            long requests,
            Map<String, Long> outcomes,
            Map<String, Long> expiries,
            Map<String, Long> wouldHaveStopped,
            Map<String, Overruns> overruns) {}

    /**
     * The requests that ran past their deadline for one reason, and what would stop them sooner.
     *
     * @param setting that as YAML to paste, where a setting can do it
     */
    public record Overruns(
            long requests,
            String because,
            String tightenWith,
            @Nullable String setting) {}

    record Recent(View total, SortedMap<String, View> byRoute) {}

    public RouteFigures(Clock clock, Duration window) {
        this.clock = clock;
        this.routes =
                new ByName<>(name -> new Route(new SlidingWindow<>(clock, window, Tally::new), new UsualLatency()));
    }

    @Override
    public void requestFinished(Budget budget, int status) {
        RequestState request = budget.request();
        Outcome outcome = Outcome.of(request, status);
        Route route = routes.get(request.route());
        long now = clock.nanoTime();
        if (outcome == Outcome.ANSWERED && request.spared() == null) {
            route.recent.unguarded(now).untroubled.increment();
        } else {
            route.recent.update(tally -> tally.count(request, outcome));
        }
        if (request.setbacks().wentWithout()) {
            route.latency.troubled(now);
        } else if (status < 400) {
            route.latency.answered(now, now - request.arrivalNanos() - request.warmUpNanos());
        }
    }

    @Override
    public void outran(RequestState request, FinishReason reason, long lateNanos) {
        routes.get(request.route()).recent.update(tally -> tally.overruns.add(reason.label(), 1));
    }

    @Override
    public void expired(RequestState request, DeadlineExceededException expiry) {
        routes.get(request.route()).recent.update(tally -> tally.expiries.add(expiry.phaseName(), 1));
    }

    /** Reads each route once, so that the total is the sum of the routes under load too. */
    Recent recent(BiFunction<String, FinishReason, @Nullable String> settings) {
        Tally total = new Tally();
        SortedMap<String, View> views = new TreeMap<>();
        routes.map(route -> route.recent.read().tally()).forEach((name, tally) -> {
            total.add(tally);
            views.put(name, tally.view(reason -> settings.apply(name, reason)));
        });
        views.values().removeIf(view -> view.requests == 0 && view.expiries.isEmpty());
        return new Recent(total.view(reason -> null), views);
    }

    SortedMap<String, UsualLatency.Estimate> latencies() {
        return routes.map(route -> route.latency.estimate());
    }

    private record Route(SlidingWindow<Tally> recent, UsualLatency latency) {}

    private static final class Tally implements SlidingWindow.Tally<Tally> {

        /** The usual case, which takes no lock. A sum of tallies has them among its outcomes. */
        private final LongAdder untroubled = new LongAdder();

        private final Counts outcomes = new Counts();
        private final Counts expiries = new Counts();
        private final Counts spared = new Counts();
        private final Counts overruns = new Counts();

        void count(RequestState request, Outcome outcome) {
            outcomes.add(outcome.label(), 1);
            RequestState.Spared stop = request.spared();
            if (stop != null) {
                String then = outcome.isAnswer() ? ", then succeeded" : ", then failed";
                spared.add(
                        (stop.refusal() ? "shed in " : "cut in ") + stop.phase().label() + then, 1);
            }
        }

        @Override
        public void add(Tally other) {
            outcomes.add(Outcome.ANSWERED.label(), other.untroubled.sum());
            outcomes.add(other.outcomes);
            expiries.add(other.expiries);
            spared.add(other.spared);
            overruns.add(other.overruns);
        }

        View view(Function<FinishReason, @Nullable String> settings) {
            Map<String, Long> byOutcome = new LinkedHashMap<>();
            for (Outcome outcome : Outcome.values()) {
                byOutcome.put(outcome.label(), 0L);
            }
            byOutcome.putAll(outcomes.toMap());
            Map<String, Long> counted = overruns.toMap();
            Map<String, Overruns> byReason = new LinkedHashMap<>();
            for (FinishReason reason : FinishReason.values()) {
                Long count = counted.get(reason.label());
                if (count != null) {
                    byReason.put(
                            reason.label(),
                            new Overruns(count, reason.explanation(), reason.remedy(), settings.apply(reason)));
                }
            }
            return new View(outcomes.total(), byOutcome, expiries.toMap(), spared.toMap(), byReason);
        }
    }
}
