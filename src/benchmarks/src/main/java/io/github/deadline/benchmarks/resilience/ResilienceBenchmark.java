package io.github.deadline.benchmarks.resilience;

import io.github.deadline.benchmarks.Benchmarks;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.integration.resilience4j.BoundedBulkhead;
import io.github.deadline.internal.integration.resilience4j.BoundedRateLimiter;
import io.github.deadline.internal.integration.resilience4j.BoundedRetry;
import io.github.deadline.internal.integration.resilience4j.BoundedTimeLimiter;
import io.github.deadline.internal.integration.resilience4j.FairCircuitBreaker;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One call that succeeds at once, through stock instances and through bound ones. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class ResilienceBenchmark {

    @Param({"stock", "no-deadline", "deadline"})
    public String setup = "stock";

    private final ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);
    private Retry retry = Retry.ofDefaults("retry");
    private CircuitBreaker breaker = CircuitBreaker.ofDefaults("breaker");
    private TimeLimiter limiter = TimeLimiter.ofDefaults();
    private Bulkhead bulkhead = Bulkhead.ofDefaults("bulkhead");
    private RateLimiter rate = RateLimiter.of(
            "rate",
            RateLimiterConfig.custom()
                    .limitForPeriod(Integer.MAX_VALUE)
                    .limitRefreshPeriod(Duration.ofSeconds(1))
                    .build());

    public static void main(String[] args) throws Exception {
        Benchmarks.runJmh(ResilienceBenchmark.class, args);
    }

    @Setup
    public void bind() {
        scheduler.setRemoveOnCancelPolicy(true);
        if (!setup.equals("stock")) {
            retry = new BoundedRetry(retry);
            breaker = new FairCircuitBreaker(breaker, BudgetRuntime::installed);
            limiter = new BoundedTimeLimiter(limiter);
            bulkhead = new BoundedBulkhead(bulkhead);
            rate = new BoundedRateLimiter(rate);
        }
        if (setup.equals("deadline")) {
            ThreadScope.set(BudgetRuntime.installed().jobBudget(TimeUnit.MINUTES.toNanos(10)));
        }
    }

    @TearDown
    public void stopScheduler() {
        scheduler.shutdownNow();
    }

    @Benchmark
    public String retry() {
        return retry.executeSupplier(() -> setup);
    }

    @Benchmark
    public String breaker() {
        return breaker.executeSupplier(() -> setup);
    }

    @Benchmark
    public String bulkhead() {
        return bulkhead.executeSupplier(() -> setup);
    }

    @Benchmark
    public String rateLimiter() {
        return rate.executeSupplier(() -> setup);
    }

    @Benchmark
    public CompletionStage<String> timeLimiter() {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletionStage<String> limited = limiter.executeCompletionStage(scheduler, () -> work);
        work.complete(setup);
        return limited;
    }
}
