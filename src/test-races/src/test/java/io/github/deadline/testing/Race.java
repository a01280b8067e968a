package io.github.deadline.testing;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.time.ManualClock;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jetbrains.lincheck.Lincheck;

/** One run of a scenario, with a clock and threads of its own. Lincheck picks where the threads switch. */
public final class Race {

    public static final Duration BUDGET = Duration.ofMillis(100);

    /** Those with the fewest switches come first, which is where a missing guard shows. */
    private static final int INTERLEAVINGS = Integer.getInteger("races.interleavings", 100);

    private final ManualClock clock = new ManualClock(0);
    private final BudgetRuntime runtime = BudgetRuntime.withDefaults(clock, new Events() {});
    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    private volatile Throwable failure;

    private Race() {}

    /** Fails, with a trace of the switches, if any interleaving that is tried throws or hangs. */
    public static void explore(Scenario scenario) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            try {
                scenario.play(new Race());
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
    }

    public ManualClock clock() {
        return clock;
    }

    public BudgetRuntime runtime() {
        return runtime;
    }

    public Budget newBudget() {
        return runtime.jobBudget(BUDGET.toNanos());
    }

    public void fork(Runnable task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (RuntimeException | AssertionError e) {
                failure = e;
            }
        });
        threads.add(thread);
        thread.start();
    }

    /** Plays the timer's thread, while {@code time} passes. */
    public void forkTimer(Duration time) {
        fork(() -> clock.advance(time));
    }

    /** Waits for all threads, and for those that they have forked. */
    public void join() throws InterruptedException {
        for (Thread thread = threads.poll(); thread != null; thread = threads.poll()) {
            thread.join();
        }
        if (failure != null) {
            throw new AssertionError(failure);
        }
    }

    @FunctionalInterface
    public interface Scenario {
        void play(Race race) throws Exception;
    }
}
