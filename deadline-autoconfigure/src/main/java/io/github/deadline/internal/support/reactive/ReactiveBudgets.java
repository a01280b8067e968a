package io.github.deadline.internal.support.reactive;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.reactive.Cutoff.Span;
import io.github.deadline.internal.time.Clock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Keeps a budget in Reactor's context, and ends a publisher with its step. */
public final class ReactiveBudgets {

    /** The key in Reactor's context. */
    public static final Class<Budget> KEY = Budget.class;

    /** Where Reactor looks for a subscription's own handler of errors that nobody listens to any more. */
    public static final String DROPPED_ERRORS = "reactor.onErrorDropped.local";

    private static final Log LOG = LogFactory.getLog(ReactiveBudgets.class);

    private ReactiveBudgets() {}

    /** The subscriber's budget, or else the thread's: {@code block()} captures no thread-locals by default. */
    public static @Nullable Budget find(ContextView context) {
        return context.hasKey(KEY) ? context.get(KEY) : ThreadScope.current();
    }

    /** As {@link #find}, but a budget with no deadline where there is none. */
    public static Budget current(ContextView context, BudgetRuntime runtime) {
        return context.hasKey(KEY) ? context.get(KEY) : runtime.currentBudget();
    }

    public static Context with(Context context, Budget budget) {
        return context.put(KEY, budget);
    }

    /** Cancels {@code source} and fails with {@code error} when the step is due. The step ends with the result. */
    public static <T> Mono<T> bound(Mono<T> source, Step step, Supplier<? extends Throwable> error) {
        return bound(source, step, Span.ONE_VALUE, error);
    }

    /** As for a {@code Mono}: one limit covers all elements. */
    public static <T> Flux<T> bound(Flux<T> source, Step step, Supplier<? extends Throwable> error) {
        if (!step.isBounded()) {
            return source;
        }
        return new FluxOperator<T, T>(source) {
            @Override
            public void subscribe(CoreSubscriber<? super T> actual) {
                new Cutoff<T>(actual, step, Span.ALL_VALUES, error).follow(Flux.from(source));
            }
        };
    }

    /** As {@link #bound(Mono, Step, Supplier)}, but the step goes on after the result, and the caller ends it. */
    public static <T> Mono<T> boundPart(Mono<T> source, Step step, Supplier<? extends Throwable> error) {
        return bound(source, step, Span.FIRST_PART, error);
    }

    /** Work that is cut often fails as well, which Reactor would log as an error. The expiry has been reported. */
    public static Context quietOnceCut(Context context, Step step) {
        return quietOnce(context, step::isCut);
    }

    /** Also for an expiry that lost a race, as one does when several calls of a {@code zip} are cut together. */
    public static Context quietOnce(Context context, BooleanSupplier cut) {
        Consumer<Throwable> dropped = failure -> {
            if (cut.getAsBoolean() || Expiries.findLocal(failure) != null) {
                LOG.debug("Work failed after it was cut", failure);
            } else {
                Operators.onErrorDropped(failure, context);
            }
        };
        return context.put(DROPPED_ERRORS, dropped);
    }

    /** For what a step's expiry sets off, since the application's operators run next. */
    public static void offTheTimer(Runnable task) {
        Disposable unused = Schedulers.parallel().schedule(task);
    }

    /** Runs {@code task} after {@code nanos}, off the timer's thread. */
    public static Clock.Alarm after(Clock clock, long nanos, Runnable task) {
        return clock.arm(clock.nanoTime() + nanos, () -> offTheTimer(task));
    }

    private static <T> Mono<T> bound(Mono<T> source, Step step, Span span, Supplier<? extends Throwable> error) {
        if (!step.isBounded()) {
            return source;
        }
        return new MonoOperator<T, T>(source) {
            @Override
            public void subscribe(CoreSubscriber<? super T> actual) {
                new Cutoff<T>(actual, step, span, error).follow(Mono.from(source));
            }
        };
    }
}
