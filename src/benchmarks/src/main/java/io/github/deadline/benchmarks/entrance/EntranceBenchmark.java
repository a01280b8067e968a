package io.github.deadline.benchmarks.entrance;

import io.github.deadline.benchmarks.Benchmarks;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.entrance.Entrance;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.properties.EntranceLimits;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** Takes a free place at the entrance and gives it back, as the filters do for each request. */
@BenchmarkMode(Mode.AverageTime)
@Fork(1)
@Measurement(iterations = 5, time = 1)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Benchmark)
@Warmup(iterations = 2, time = 1)
public class EntranceBenchmark {

    private final Entrance entrance =
            new Entrance(Clock.system(), new EntranceLimits(100, Duration.ZERO, 0, 0, Duration.ofSeconds(1)));

    @State(Scope.Thread)
    public static class Caller {

        final Budget budget = BudgetRuntime.installed().jobBudget(TimeUnit.HOURS.toNanos(1));
    }

    public static void main(String[] args) throws Exception {
        Benchmarks.runJmh(EntranceBenchmark.class, args);
    }

    @Benchmark
    public boolean alone(Caller caller) {
        try (Entrance.Ticket ticket = entrance.enter(caller.budget)) {
            return ticket.decision().join();
        }
    }

    @Benchmark
    @Threads(2)
    public boolean contended(Caller caller) {
        return alone(caller);
    }
}
