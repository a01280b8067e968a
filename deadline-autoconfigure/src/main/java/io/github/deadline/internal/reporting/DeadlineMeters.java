package io.github.deadline.internal.reporting;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.RequestState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;

/** Publishes events as {@code deadline.*} meters. */
public final class DeadlineMeters implements Events {

    /** Few enough to be cheap in every backend, and enough for a percentile that tells trouble from calm. */
    private static final Duration[] WAIT_BUCKETS = LongStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Map<String, PoolState> pools = new ConcurrentHashMap<>();
    private final Family<Counter> requests;
    private final Family<Counter> retriedRequests;
    private final Family<Counter> sparedSuccesses;
    private final Family<Counter> sparedFailures;
    private final Family<Counter> overruns;
    private final Family<Counter> expiries;
    private final Family<Counter> refusals;
    private final Family<Counter> ignoredHeaders;
    private final Family<Counter> attempts;
    private final Family<Counter> vetoes;
    private final Family<Counter> breakerRejections;
    private final Family<Timer> poolWaits;
    private final ByName<Timer> poolHolds;
    private final ByName<Timer> poolSql;
    private final ByName<Timer> poolOverruns;
    private final ByName<Timer> executorWaits;

    public DeadlineMeters(MeterRegistry registry) {
        this.registry = registry;
        requests = counters("requests", "Inbound requests by how they ended", "route", "outcome");
        retriedRequests = counters("requests.retried", "Inbound requests marked as retries", "route", "outcome");
        sparedSuccesses = counters("observed.succeeded", "Good answers that enforcing would lose", "route", "phase");
        sparedFailures = counters("observed.failed", "Failures that enforcing would end sooner", "route", "phase");
        overruns = counters("overruns", "Requests that were left to run past their deadline", "route", "reason");
        expiries = counters("expiries", "Steps that ran out of time", "route", "phase");
        refusals = counters("refusals", "Steps turned away with time left", "route", "phase");
        ignoredHeaders = counters("headers.ignored", "Deadline headers that had no effect", "header", "reason");
        attempts = counters("attempts", "HTTP requests sent", "dependency", "retry");
        vetoes = counters("retries.vetoed", "Retries that were not made", "dependency", "reason");
        breakerRejections = counters("breaker.rejections", "Calls that a breaker turned away", "breaker", "route");
        poolWaits = new Family<>((pool, outcome) -> Timer.builder("deadline.pool.wait")
                .description("Waits for a connection")
                .tags("pool", pool, "outcome", outcome)
                .serviceLevelObjectives(WAIT_BUCKETS)
                .register(registry));
        poolHolds = timers("pool.hold", "Loans of a connection", "pool");
        poolSql = timers("pool.sql", "The part of each loan in which SQL ran", "pool");
        poolOverruns = timers("pool.overrun", "Connection time spent after the caller had left", "pool");
        executorWaits = timers("executor.wait", "Waits in an executor's queue", "executor");
    }

    @Override
    public void requestFinished(Budget budget, int status) {
        RequestState request = budget.request();
        Outcome outcome = Outcome.of(request, status);
        requests.get(request.route(), outcome.label()).increment();
        if (request.attempt() > 1) {
            retriedRequests.get(request.route(), outcome.label()).increment();
        }
        RequestState.Spared spared = request.spared();
        if (spared != null) {
            (outcome.isAnswer() ? sparedSuccesses : sparedFailures)
                    .get(request.route(), spared.phase().label())
                    .increment();
        }
    }

    @Override
    public void outran(RequestState request, FinishReason reason, long lateNanos) {
        overruns.get(request.route(), reason.label()).increment();
    }

    @Override
    public void expired(RequestState request, DeadlineExceededException expiry) {
        (expiry.isRefusal() ? refusals : expiries)
                .get(request.route(), expiry.phaseName())
                .increment();
    }

    @Override
    public void headerIgnored(String header, String reason) {
        ignoredHeaders.get(header, reason).increment();
    }

    @Override
    public void poolAdded(String pool, PoolState state) {
        if (pools.put(pool, state) == null) {
            gauge("pool.waiting", "Threads that wait for a connection", pool, PoolState::waiting);
            gauge("pool.active", "Connections in use", pool, PoolState::active);
            gauge("pool.size", "The most connections that the pool may hold", pool, PoolState::size);
            gauge(
                    "pool.unreachable",
                    "1 while the driver cannot open connections",
                    pool,
                    latest -> latest.connectFailure() == null ? 0 : 1);
        }
    }

    @Override
    public void poolWaited(String pool, long waitNanos, PoolOutcome outcome) {
        String label = switch (outcome) {
            case ACQUIRED -> "acquired";
            case TIMED_OUT -> "timed-out";
            case REFUSED -> "refused";
        };
        poolWaits.get(pool, label).record(waitNanos, NANOSECONDS);
    }

    @Override
    public void poolReleased(String pool, Budget budget, long holdNanos, long sqlNanos) {
        poolHolds.get(pool).record(holdNanos, NANOSECONDS);
        poolSql.get(pool).record(sqlNanos, NANOSECONDS);
        long overrun = budget.overrunAt(budget.request().runtime().clock().nanoTime());
        if (overrun > 0) {
            poolOverruns.get(pool).record(Math.min(holdNanos, overrun), NANOSECONDS);
        }
    }

    @Override
    public void attemptSent(String dependency, RequestState request, boolean retry) {
        attempts.get(dependency, Boolean.toString(retry)).increment();
    }

    @Override
    public void retryVetoed(String dependency, String reason) {
        vetoes.get(dependency, reason).increment();
    }

    @Override
    public void breakerRejected(String breaker, RequestState request) {
        breakerRejections.get(breaker, request.route()).increment();
    }

    @Override
    public void executorWaited(String executor, RequestState request, long waitNanos) {
        executorWaits.get(executor).record(waitNanos, NANOSECONDS);
    }

    private Family<Counter> counters(String name, String description, String firstTag, String secondTag) {
        return new Family<>((first, second) -> Counter.builder("deadline." + name)
                .description(description)
                .tags(firstTag, first, secondTag, second)
                .register(registry));
    }

    private ByName<Timer> timers(String name, String description, String tag) {
        return new ByName<>(value -> Timer.builder("deadline." + name)
                .description(description)
                .tag(tag, value)
                .register(registry));
    }

    private void gauge(String name, String description, String pool, ToIntFunction<PoolState> figure) {
        Gauge.builder("deadline." + name, () -> figure.applyAsInt(Objects.requireNonNull(pools.get(pool))))
                .description(description)
                .tag("pool", pool)
                .register(registry);
    }

    /** The meters of one name, by their two tags. Looking one up in the registry costs far more. */
    private static final class Family<M> {

        private final ByName<ByName<M>> meters;

        Family(BiFunction<String, String, M> register) {
            meters = new ByName<>(first -> new ByName<>(second -> register.apply(first, second)));
        }

        M get(String first, String second) {
            return meters.get(first).get(second);
        }
    }
}
