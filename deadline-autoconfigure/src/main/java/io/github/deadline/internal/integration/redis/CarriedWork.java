package io.github.deadline.internal.integration.redis;

import io.github.deadline.DeadlineScope;
import io.github.deadline.spi.Work;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.util.context.Context;

/**
 * Hands an answer on under the work of the thread that asked for it. A chain under {@code block()} has no budget in its
 * context, and its next command begins on the event loop.
 */
record CarriedWork<T>(CoreSubscriber<? super T> actual, Work work) implements CoreSubscriber<T> {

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
