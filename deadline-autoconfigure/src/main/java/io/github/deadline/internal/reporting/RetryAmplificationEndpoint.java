package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** How many requests each dependency receives for each call that the application means to make. */
@Endpoint(id = "retryamplification")
public final class RetryAmplificationEndpoint implements Events {

    private static final String RETRY = "retry";

    private final ByName<SlidingWindow<Tally>> dependencies;
    private final SlidingWindow<Counts> inbound;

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
        this.inbound = new SlidingWindow<>(clock, window, Counts::new);
    }

    @ReadOperation
    public Report report() {
        Counts requests = inbound.read().tally();
        long retries = requests.toMap().getOrDefault(RETRY, 0L);
        return new Report(
                new Inbound(requests.total(), retries, Millis.ratio(retries, requests.total())),
                dependencies.map(window -> window.read().tally().view()));
    }

    @Override
    public void requestFinished(Budget budget, int status) {
        String kind = budget.request().attempt() > 1 ? RETRY : "first";
        inbound.update(requests -> requests.add(kind, 1));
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
