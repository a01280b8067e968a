package io.github.deadline.internal.support.reactive;

import io.github.deadline.internal.budget.Step;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CorePublisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Passes a publisher's signals on until its step is due, and then cancels it and fails. Reactor's own timeouts would
 * take up to seven subscribers for this, twice in each HTTP call.
 */
final class Cutoff<T> extends Operators.DeferredSubscription implements CoreSubscriber<T> {

    /** What the step covers. */
    enum Span {
        ONE_VALUE,
        /** One value, after which the step goes on and its owner ends it. */
        FIRST_PART,
        ALL_VALUES
    }

    private enum Winner {
        SOURCE,
        TIMER
    }

    private final CoreSubscriber<? super T> actual;
    private final Step step;
    private final Span span;
    private final Supplier<? extends Throwable> error;
    private final Context context;
    private final AtomicReference<@Nullable Winner> winner = new AtomicReference<>();

    Cutoff(CoreSubscriber<? super T> actual, Step step, Span span, Supplier<? extends Throwable> error) {
        // Only among many values can the timer's error meet one on its way.
        this.actual = span == Span.ALL_VALUES ? Operators.serialize(actual) : actual;
        this.step = step;
        this.span = span;
        this.error = error;
        this.context = ReactiveBudgets.quietOnceCut(actual.currentContext(), step);
    }

    /** The alarm comes first, since a source may block as it is subscribed to. */
    void follow(CorePublisher<T> source) {
        actual.onSubscribe(this);
        step.onExpiry(() -> ReactiveBudgets.offTheTimer(this::cut));
        source.subscribe(this);
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        set(subscription);
    }

    @Override
    public void onNext(T value) {
        if (span == Span.ALL_VALUES ? winner.get() != Winner.TIMER : beatsTimer()) {
            actual.onNext(value);
        } else {
            Operators.onDiscard(value, context);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (beatsTimer()) {
            actual.onError(failure);
        } else {
            Operators.onErrorDropped(failure, context);
        }
    }

    @Override
    public void onComplete() {
        if (!beatsTimer()) {
            return;
        }
        if (span == Span.ALL_VALUES && step.isCut()) {
            actual.onError(error.get());
        } else {
            actual.onComplete();
        }
    }

    @Override
    public void cancel() {
        beatsTimer();
        super.cancel();
    }

    /** A chain is followed to its last subscriber, to find the calls that share a budget. */
    @Override
    @SuppressWarnings("rawtypes") // As Reactor declares it.
    public @Nullable Object scanUnsafe(Attr key) {
        return Attr.ACTUAL.equals(key) ? actual : super.scanUnsafe(key);
    }

    private boolean beatsTimer() {
        return wins(Winner.SOURCE);
    }

    private void cut() {
        if (wins(Winner.TIMER)) {
            super.cancel();
            actual.onError(error.get());
        }
    }

    /** The source may ask again, as it does with a value and then its end. */
    private boolean wins(Winner claimant) {
        Winner earlier = winner.compareAndExchange(null, claimant);
        if (earlier == null && span != Span.FIRST_PART) {
            step.end();
        }
        return earlier == null || (earlier == Winner.SOURCE && claimant == Winner.SOURCE);
    }
}
