package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** How many requests each dependency receives for each call that the application means to make. */
@Endpoint(id = "retryamplification")
public final class RetryAmplificationEndpoint implements Events {

    private final Clock clock;
    private final ByName<SlidingWindow<Tally>> dependencies;
    private final SlidingWindow<Arrivals> inbound;

    /** The endpoint's body. */
    public record Report(Inbound inbound, Map<String, View> dependencies) implements OperationResponseBody {}

    /** This service's own requests, and how many of them their callers marked as retries. */
    public record Inbound(long requests, long retries, double retryShare) {}

    /**
     * One dependency over the window.
     *
     * @param amplification attempts for each call, which retries alone raise
     * @param attemptsPerRequest attempts for each request that called it, which fan-out raises too
     */
    public record View(
            long calls,
            long attempts,
            double amplification,
            double attemptsPerRequest,
            long vetoed,
            Map<String, Long> vetoedBy) {}

    public RetryAmplificationEndpoint(Clock clock, Duration window) {
        this.dependencies = new ByName<>(name -> new SlidingWindow<>(clock, window, Tally::new));
        this.inbound = new SlidingWindow<>(clock, window, Arrivals::new);
        this.clock = clock;
    }

    @ReadOperation
    public Report report() {
        Arrivals arrivals = inbound.read().tally();
        long retries = arrivals.retries.sum();
        long requests = arrivals.firsts.sum() + retries;
        return new Report(
                new Inbound(requests, retries, Millis.ratio(retries, requests)),
                dependencies.map(window -> window.read().tally().view()));
    }

    @Override
    public void requestFinished(Budget budget, int status) {
        Arrivals arrivals = inbound.unguarded(clock.nanoTime());
        (budget.request().attempt() > 1 ? arrivals.retries : arrivals.firsts).increment();
    }

    @Override
    public void attemptSent(String dependency, RequestState request, boolean retry) {
        boolean newRequest = request.timeSpent().isFirstCallTo(dependency);
        dependencies.get(dependency).update(tally -> {
            tally.attempts++;
            tally.calls += retry ? 0 : 1;
            tally.requests += newRequest ? 1 : 0;
        });
    }

    @Override
    public void retryVetoed(String dependency, String reason) {
        dependencies.get(dependency).update(tally -> tally.vetoes.add(reason, 1));
    }

    /** Every request of the application counts here, so it takes no lock. */
    private static final class Arrivals implements SlidingWindow.Tally<Arrivals> {

        private final LongAdder firsts = new LongAdder();
        private final LongAdder retries = new LongAdder();

        @Override
        public void add(Arrivals other) {
            firsts.add(other.firsts.sum());
            retries.add(other.retries.sum());
        }
    }

    private static final class Tally implements SlidingWindow.Tally<Tally> {

        private final Counts vetoes = new Counts();
        private long requests;
        private long calls;
        private long attempts;

        @Override
        public void add(Tally other) {
            vetoes.add(other.vetoes);
            requests += other.requests;
            calls += other.calls;
            attempts += other.attempts;
        }

        View view() {
            return new View(
                    calls,
                    attempts,
                    Millis.ratio(attempts, calls),
                    Millis.ratio(attempts, requests),
                    vetoes.total(),
                    vetoes.toMap());
        }
    }
}
