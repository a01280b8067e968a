package io.github.deadline.benchmarks.scope;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.benchmarks.Benchmarks;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.reactor.ReactorDeadlines;
import io.grpc.Context;
import java.time.Duration;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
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
import org.openjdk.jmh.infra.BenchmarkParams;
import reactor.core.publisher.Mono;

/** Opens a one-second deadline, arms its timer, reads what is left and closes it. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 10, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class ScopeBenchmark {

    private static final Duration BUDGET = Duration.ofSeconds(1);
    private static final StepRules SCOPE = StepRules.of(Phase.HANDLER).withCut(StepRules.Cut.ENCLOSING);
    private static final StepRules WAIT = StepRules.of(Phase.HTTP);
    private static final Mono<Integer> ONE = Mono.just(1).hide();
    private static final Runnable ABORT = Thread::onSpinWait;

    /** Other deadlines, due after the run, that wait on the same timer. */
    @Param({"0", "100000"})
    public int pending;

    private final ScheduledThreadPoolExecutor grpcTimer = new ScheduledThreadPoolExecutor(1);

    public static void main(String[] args) throws Exception {
        Benchmarks.runJmh(ScopeBenchmark.class, args);
    }

    @Setup
    public void armPending(BenchmarkParams params) {
        // As grpc-java sets up its own shared timer.
        grpcTimer.setRemoveOnCancelPolicy(true);
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < pending; i++) {
            long nanos = TimeUnit.MILLISECONDS.toNanos(random.nextLong(600_000, 1_200_000));
            if (params.getBenchmark().endsWith("grpc")) {
                var unused = Context.ROOT.withDeadlineAfter(nanos, TimeUnit.NANOSECONDS, grpcTimer);
            } else {
                BudgetRuntime.installed().jobBudget(nanos).begin(WAIT).onExpiry(ABORT);
            }
        }
    }

    @TearDown
    public void stopTimer() {
        grpcTimer.shutdownNow();
    }

    /** The scope and its own timer, which is what grpc-java's context is. */
    @Benchmark
    public long scope() {
        return run(SCOPE);
    }

    /** The same with a wait's timer, whose time is also booked to the request. grpc-java has no such part. */
    @Benchmark
    public long scopeWithBookedWait() {
        return run(WAIT);
    }

    private static long run(StepRules rules) {
        try (DeadlineScope scope = Deadlines.within(BUDGET)) {
            Step step = BudgetRuntime.installed().currentBudget().begin(rules);
            step.onExpiry(ABORT);
            long remaining = Deadlines.current().orElseThrow().remaining().toNanos();
            step.end();
            return remaining;
        }
    }

    /** The reactive form, around a value that comes on request. */
    @Benchmark
    public @Nullable Integer reactorScope() {
        return ONE.transform(ReactorDeadlines.<Integer>within(BUDGET)).block();
    }

    @Benchmark
    public @Nullable Integer reactorTimeout() {
        return ONE.timeout(BUDGET).block();
    }

    @Benchmark
    public long grpc() {
        Context.CancellableContext context = Context.current().withDeadlineAfter(1, TimeUnit.SECONDS, grpcTimer);
        Context previous = context.attach();
        try {
            return Objects.requireNonNull(Context.current().getDeadline()).timeRemaining(TimeUnit.NANOSECONDS);
        } finally {
            context.detachAndCancel(previous, null);
        }
    }
}
