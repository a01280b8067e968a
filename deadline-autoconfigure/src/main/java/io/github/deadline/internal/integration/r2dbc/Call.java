package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.budget.Step;
import java.util.Optional;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.util.context.Context;

/** A call on a connection that is no statement, such as a commit. It runs to its end even if its subscriber leaves. */
final class Call<T> {

    private final StatementExecutor executor;
    private final PhysicalConnection link;
    private final Step step;
    private final MonoSink<T> sink;

    private volatile boolean returned;
    private volatile boolean listened = true;

    Call(StatementExecutor executor, PhysicalConnection link, Step step, MonoSink<T> sink) {
        this.executor = executor;
        this.link = link;
        this.step = step;
        this.sink = sink;
    }

    void start(Supplier<? extends Publisher<T>> work) {
        sink.onCancel(() -> listened = false);
        link.enter(() -> {
            step.onExpiry(() -> link.whenSilent(this::severIfSilent));
            Disposable unused = Mono.defer(() -> Mono.from(work.get()))
                    .singleOptional()
                    .subscribe(this::succeeded, this::failed, null, Context.of(sink.contextView()));
        });
    }

    /** Decided under the lock, so that a call which returns meanwhile cannot hand on a link that is being severed. */
    private synchronized void severIfSilent() {
        if (!returned) {
            link.giveUp();
        }
    }

    private void succeeded(Optional<T> value) {
        end();
        sink.success(value.orElse(null));
    }

    private void failed(Throwable failure) {
        Throwable told = step.isCut() && link.isSevered()
                ? executor.expired(step.expired(failure), step.budget())
                : executor.explain(failure);
        end();
        if (listened) {
            sink.error(told);
        }
    }

    private void end() {
        synchronized (this) {
            returned = true;
        }
        executor.end(step);
        link.leave();
    }
}
