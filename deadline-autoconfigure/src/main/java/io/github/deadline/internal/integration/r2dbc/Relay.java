package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.util.concurrent.atomic.AtomicBoolean;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Passes on one of the driver's publishers, the results of a statement or one result's rows, and tells of its end. */
final class Relay<T> extends Operators.DeferredSubscription implements CoreSubscriber<T> {

    /** What the publisher emits. */
    enum Content {
        RESULTS,
        ROWS,
        /** One number, once the server has finished. */
        COUNT
    }

    private final CoreSubscriber<? super T> actual;
    private final Execution execution;
    private final Content content;
    private final Context context;
    private final AtomicBoolean done = new AtomicBoolean();

    private volatile boolean answered;
    private volatile boolean requested;

    /** Set while the cancel waits for the first result, which may be nothing but the error that a cut causes. */
    private boolean draining;

    /** Guards {@link #draining} against the first result. */
    private final Object lock = new Object();

    Relay(CoreSubscriber<? super T> actual, Execution execution, Content content) {
        // An expiry comes from another thread than the values do.
        this.actual = Operators.serialize(actual);
        this.execution = execution;
        this.content = content;
        this.context = ReactiveBudgets.quietOnce(actual.currentContext(), execution::isCut);
    }

    Content content() {
        return content;
    }

    /** Whether a value has come. */
    boolean isAnswered() {
        return answered;
    }

    void open() {
        actual.onSubscribe(this);
    }

    boolean isDone() {
        return done.get();
    }

    /** Has the driver drop whatever is still to come. PostgreSQL's would log an error that nobody has read. */
    void letGo() {
        boolean sent = execution.isSent();
        synchronized (lock) {
            draining |= content == Content.RESULTS && requested && sent && !answered;
            if (draining) {
                return;
            }
        }
        super.cancel();
    }

    void fail(Throwable failure) {
        if (done.compareAndSet(false, true)) {
            letGo();
            actual.onError(failure);
        }
    }

    @Override
    public void request(long count) {
        requested = true;
        super.request(count);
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
        if (value instanceof BoundedResult result && content == Content.RESULTS) {
            onResult(value, result);
        } else if (done.get()) {
            Operators.onDiscard(value, context);
        } else {
            if (!answered) {
                answered = true;
                execution.answered();
            }
            actual.onNext(value);
        }
    }

    private void onResult(T value, BoundedResult result) {
        boolean unwanted;
        synchronized (lock) {
            answered = true;
            unwanted = draining;
        }
        if (unwanted) {
            Disposable unused = Flux.from(result.target().getRowsUpdated())
                    .onErrorComplete()
                    .subscribe();
            super.cancel();
        } else {
            execution.handOver(() -> actual.onNext(value));
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (done.compareAndSet(false, true)) {
            actual.onError(execution.failed(this, failure));
        }
    }

    @Override
    public void onComplete() {
        if (done.compareAndSet(false, true)) {
            // Rows that end after a cut may not be all of them.
            Throwable expiry = execution.completed(this);
            if (expiry == null) {
                actual.onComplete();
            } else {
                actual.onError(expiry);
            }
        }
    }

    @Override
    public void cancel() {
        letGo();
        if (done.compareAndSet(false, true)) {
            execution.cancelled(this);
        }
    }
}
