package io.github.deadline;

import io.github.deadline.internal.budget.AwaitedTask;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The deadline of the current thread's work. In a Reactor chain, use {@code ReactorDeadlines}.
 *
 * <pre>{@code
 * try (var scope = Deadlines.within(Duration.ofMillis(200))) {
 *     return recommendations.forUser(id);
 * }
 * }</pre>
 */
public final class Deadlines {

    private Deadlines() {}

    /**
     * The deadline in force. Empty when there is none, or when it is only advisory; an expired one is present, also for
     * a request that is left to finish. For a client's timeout, use {@link #timeout}.
     */
    public static Optional<Deadline> current() {
        Budget budget = ThreadScope.current();
        if (budget == null) {
            return Optional.empty();
        }
        Clock clock = budget.request().runtime().clock();
        long arrival = budget.request().arrivalNanos();
        long limit = budget.remainingAt(arrival);
        return limit == Nanos.UNLIMITED ? Optional.empty() : Optional.of(new Deadline(clock, arrival + limit));
    }

    /**
     * The timeout to give one call through a client that the starter does not cover. It is {@code usual}, or less where
     * the deadline may end the call, and never zero. Before a call that writes, {@link #declareEffect()}.
     *
     * @param usual the positive timeout that the call would have without a deadline
     * @throws DeadlineExceededException if the call should not be made
     */
    public static Duration timeout(Duration usual) {
        if (usual.isNegative() || usual.isZero()) {
            throw new IllegalArgumentException("A timeout must be positive, but is " + usual);
        }
        Budget budget = ThreadScope.current();
        if (budget == null) {
            return usual;
        }
        Step step = budget.begin(StepRules.of(Phase.HANDLER));
        long nanos = step.firmRemainingNanos();
        step.end();
        // Many clients count in milliseconds, and take 0 for no limit.
        return nanos >= Nanos.of(usual) ? usual : Duration.ofNanos(Math.max(nanos, Nanos.MILLISECOND));
    }

    /**
     * Stops work that nobody waits for. It passes after a lasting effect, so that it never splits a request's writes.
     *
     * @throws DeadlineExceededException if the deadline has passed
     */
    public static void check() {
        Budget budget = ThreadScope.current();
        if (budget != null) {
            budget.check(Phase.HANDLER);
        }
    }

    /** Tightens the deadline to at most {@code budget} from now, or opens one where there is none. */
    public static DeadlineScope within(Duration budget) {
        long nanos = Nanos.of(Objects.requireNonNull(budget, "budget"));
        Budget outer = ThreadScope.current();
        return ThreadScope.openOwn(
                outer != null ? outer.within(nanos) : BudgetRuntime.installed().jobBudget(nanos));
    }

    /** Tightens the deadline to a {@code share}, above 0 and up to 1, of what remains. With none it does nothing. */
    public static DeadlineScope withinShare(double share) {
        return ThreadScope.openOwn(BudgetRuntime.installed().currentBudget().withinShare(share));
    }

    /** Lifts the deadline, for work that should go on whatever happens to the request. */
    public static DeadlineScope detached() {
        return ThreadScope.openOwn(BudgetRuntime.installed().currentBudget().detached());
    }

    /**
     * Replaces the deadline, expired or not, with a {@code budget} of its own that overload never sheds: for clean-up,
     * audit records and loads that other requests share.
     */
    public static DeadlineScope protect(Duration budget) {
        long nanos = Nanos.of(Objects.requireNonNull(budget, "budget"));
        return ThreadScope.openOwn(BudgetRuntime.installed().currentBudget().protect(nanos));
    }

    /** Declares a write that the starter cannot see, such as a sent message. The request is then allowed to finish. */
    public static void declareEffect() {
        Budget budget = ThreadScope.current();
        if (budget != null) {
            budget.request().writes().declare();
        }
    }

    /** Binds {@code task} to the current deadline. It runs even when late, since it may have a future to complete. */
    public static Runnable carry(Runnable task) {
        Budget budget = ThreadScope.current();
        RequestTask carried = budget == null ? null : RequestTask.submit(budget);
        return () -> {
            try (DeadlineScope scope = carried == null ? ThreadScope.open(null) : carried.start()) {
                task.run();
            }
        };
    }

    /** Binds {@code task} to the current deadline. If that has stopped the request by its turn, it fails unrun. */
    public static <T extends @Nullable Object> Callable<T> carry(Callable<T> task) {
        Budget budget = ThreadScope.current();
        AwaitedTask carried = budget == null ? null : new AwaitedTask(null, budget);
        return () -> {
            try (DeadlineScope scope = carried == null ? ThreadScope.open(null) : carried.start()) {
                return task.call();
            }
        };
    }

    /** An executor whose tasks each run under the deadline of the thread that submitted them. */
    public static Executor carrying(Executor executor) {
        return task -> executor.execute(carry(task));
    }

    /** Whether {@code failure} or any of its causes is an expiry or early refusal, here or in a called service. */
    public static boolean isExceeded(@Nullable Throwable failure) {
        return Expiries.find(failure) != null;
    }
}
