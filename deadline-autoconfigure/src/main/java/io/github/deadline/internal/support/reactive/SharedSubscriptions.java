package io.github.deadline.internal.support.reactive;

import io.github.deadline.internal.budget.Budget;
import java.util.List;
import org.reactivestreams.Subscriber;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;
import reactor.util.context.Context;

/**
 * Finds the calls that run behind Reactor's {@code cache()}, {@code share()} and their kin. These lend their source the
 * context of whoever subscribed first, and give its outcome to everyone. So that request's expiry would be cached.
 */
public final class SharedSubscriptions {

    private static final int LONGEST_CHAIN = 1000;

    private static final List<String> SHARING = List.of(
            "reactor.core.publisher.MonoCache",
            "reactor.core.publisher.FluxReplay$",
            "reactor.core.publisher.FluxPublish$",
            "reactor.core.publisher.NextProcessor");

    private static final ClassValue<Boolean> SHARES = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return SHARING.stream().anyMatch(type.getName()::startsWith);
        }
    };

    private SharedSubscriptions() {}

    /** The last subscriber of the chain that {@code subscriber} is in. */
    public static Object endOf(Subscriber<?> subscriber) {
        Object end = subscriber;
        for (int i = 0; i < LONGEST_CHAIN && end instanceof Scannable operator; i++) {
            Object next = operator.scanUnsafe(Scannable.Attr.ACTUAL);
            if (next == null) {
                break;
            }
            end = next;
        }
        return end;
    }

    /** What becomes of {@code budget} for a call in the chain that has this {@code end}. */
    public static Budget budgetFor(Object end, Budget budget) {
        return SHARES.get(end.getClass()) ? budget.shared() : budget;
    }

    /** Gives {@code call} that budget in its context. */
    public static <T> Mono<T> sparing(Mono<T> call) {
        return new MonoOperator<T, T>(call) {
            @Override
            public void subscribe(CoreSubscriber<? super T> actual) {
                Context change = changeFor(actual);
                (change.isEmpty() ? source : source.contextWrite(change)).subscribe(actual);
            }
        };
    }

    public static <T> Flux<T> sparing(Flux<T> call) {
        return new FluxOperator<T, T>(call) {
            @Override
            public void subscribe(CoreSubscriber<? super T> actual) {
                Context change = changeFor(actual);
                (change.isEmpty() ? source : source.contextWrite(change)).subscribe(actual);
            }
        };
    }

    private static Context changeFor(CoreSubscriber<?> subscriber) {
        Budget budget = ReactiveBudgets.find(subscriber.currentContext());
        return budget != null && SHARES.get(endOf(subscriber).getClass())
                ? ReactiveBudgets.with(Context.empty(), budget.shared())
                : Context.empty();
    }
}
