package io.github.deadline.benchmarks.admission;

import io.github.deadline.Phase;
import io.github.deadline.benchmarks.Benchmarks;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Gate;
import io.github.deadline.internal.policy.admission.Ticket;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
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
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;

/** A new request on one of 200 routes enters the gate and the oldest leaves it, with a given number in between. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(1)
@State(Scope.Thread)
public class AdmissionBenchmark {

    private static final long PATIENCE = TimeUnit.DAYS.toNanos(1);
    private static final StepRules RULES = StepRules.of(Phase.POOL);
    private static final List<Origin> ROUTES = IntStream.range(0, 200)
            .mapToObj(index -> "route " + index)
            .<Origin>map(name -> () -> name)
            .toList();

    @Param({"0", "100", "1000", "10000"})
    int waiters;

    private final BudgetRuntime runtime = BudgetRuntime.installed();
    private final Gate gate =
            Admission.withMaxWaiters(runtime.clock(), Integer.MAX_VALUE).openPool("pool", () -> 1, () -> false);
    private final Queue<Ticket> inside = new ArrayDeque<>();
    private int route;

    public static void main(String[] args) throws CommandLineOptionException, RunnerException {
        Benchmarks.runJmh(AdmissionBenchmark.class, args);
    }

    @Setup
    public void fill() {
        while (inside.size() < waiters) {
            enter();
        }
    }

    @Benchmark
    public void enterAndLeave() {
        enter();
        inside.remove().release();
    }

    private void enter() {
        route = (route + 1) % ROUTES.size();
        inside.add(Objects.requireNonNull(
                gate.enter(runtime.jobBudget(ROUTES.get(route), PATIENCE).begin(RULES), PATIENCE)));
    }
}
