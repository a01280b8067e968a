package io.github.deadline.reactor;

import io.github.deadline.Deadline;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.support.reactive.ReactiveScopes;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * {@link Deadlines} for Reactor, where the deadline travels in the subscriber's context. A scope is an operator that
 * covers everything upstream of it, and fails with a {@code DeadlineExceededException} when its own time is up.
 *
 * <pre>{@code
 * recommendations.forUser(id)
 *         .transform(ReactorDeadlines.within(Duration.ofMillis(200)))
 *         .onErrorReturn(Deadlines::isExceeded, List.of());
 * }</pre>
 */
public final class ReactorDeadlines {

    private ReactorDeadlines() {}

    /** See {@link Deadlines#current()}. */
    public static Mono<Deadline> current() {
        return inScope(() -> Deadlines.current().orElse(null));
    }

    /** See {@link Deadlines#timeout}. */
    public static Mono<Duration> timeout(Duration usual) {
        return inScope(() -> Deadlines.timeout(usual));
    }

    /** See {@link Deadlines#check()}. */
    public static Mono<Void> check() {
        return inScope(Deadlines::check);
    }

    /** See {@link Deadlines#declareEffect()}. */
    public static Mono<Void> declareEffect() {
        return inScope(Deadlines::declareEffect);
    }

    /** See {@link Deadlines#within}. */
    public static <T> Function<Publisher<T>, Publisher<T>> within(Duration budget) {
        long nanos = Nanos.of(Objects.requireNonNull(budget, "budget"));
        return source -> ReactiveScopes.within(source, ReactorDeadlines::job, nanos);
    }

    /** See {@link Deadlines#withinShare}. */
    public static <T> Function<Publisher<T>, Publisher<T>> withinShare(double share) {
        return source -> ReactiveScopes.open(source, ReactorDeadlines::job, outer -> outer.withinShare(share));
    }

    /** See {@link Deadlines#detached()}. A chain that is cancelled further down still stops. */
    public static <T> Function<Publisher<T>, Publisher<T>> detached() {
        return source -> ReactiveScopes.open(source, ReactorDeadlines::job, Budget::detached);
    }

    /** See {@link Deadlines#protect}. A chain that is cancelled further down still stops. */
    public static <T> Function<Publisher<T>, Publisher<T>> protect(Duration budget) {
        long nanos = Nanos.of(Objects.requireNonNull(budget, "budget"));
        return source -> ReactiveScopes.open(source, ReactorDeadlines::job, outer -> outer.protect(nanos));
    }

    /**
     * {@link Mono#fromCallable} for blocking work, such as JDBC: the task runs under the subscriber's deadline on
     * whichever thread subscribes, and not at all if that has passed.
     */
    public static <T> Mono<T> fromCallable(Callable<? extends @Nullable T> task) {
        return inScope(() -> Deadlines.carry(task).call());
    }

    private static Budget job() {
        return BudgetRuntime.installed().currentBudget();
    }

    private static Mono<Void> inScope(Runnable action) {
        return inScope(() -> {
            action.run();
            return null;
        });
    }

    private static <T> Mono<T> inScope(Callable<? extends @Nullable T> task) {
        return Mono.deferContextual(context -> Mono.fromCallable(() -> {
            try (DeadlineScope scope = ThreadScope.open(ReactiveBudgets.find(context))) {
                return task.call();
            }
        }));
    }
}
