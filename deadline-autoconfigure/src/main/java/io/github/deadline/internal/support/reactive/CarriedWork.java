package io.github.deadline.internal.support.reactive;

import io.github.deadline.DeadlineScope;
import io.github.deadline.spi.Work;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Hands an answer on under the work of the thread that asked for it. A chain under {@code block()} has no budget in its
 * context, and its next command begins on the event loop.
 */
public record CarriedWork<T>(CoreSubscriber<? super T> actual, Work work) implements CoreSubscriber<T> {

    /** The operator, which does nothing for work that has no deadline. */
    public static <T> Function<Publisher<T>, Publisher<T>> of(Work work) {
        return work.hasDeadline()
                ? Operators.<T, T>liftPublisher((source, actual) -> new CarriedWork<>(actual, work))::apply
                : Function.identity();
    }

    @Override
    public Context currentContext() {
        return actual.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        actual.onSubscribe(subscription);
    }

    @Override
    public void onNext(T value) {
        try (DeadlineScope scope = work.enter()) {
            actual.onNext(value);
        }
    }

    @Override
    public void onError(Throwable failure) {
        try (DeadlineScope scope = work.enter()) {
            actual.onError(failure);
        }
    }

    @Override
    public void onComplete() {
        try (DeadlineScope scope = work.enter()) {
            actual.onComplete();
        }
    }
}
