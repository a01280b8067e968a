package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.Revocation;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Result;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Asks the server to take back one auto-commit write, and sees to it that the subscriber hears the answer. A subscriber
 * may take a result that it never reads, or a first row, for success. So no cancel follows either, and once a cancel is
 * out both wait for the server's last word.
 */
final class WriteCancellation {

    private final Object lock;
    private final PhysicalConnection link;
    private final BooleanSupplier running;

    private int unreadResults;
    private boolean answered;
    private int tries;
    private boolean sent;

    /** {@code running} is asked under {@code lock}. */
    WriteCancellation(Object lock, PhysicalConnection link, BooleanSupplier running) {
        this.lock = lock;
        this.link = link;
        this.running = running;
    }

    /** MariaDB's driver gives a result only when the server answers, which may be after a cancel. */
    Flux<Result> results(Publisher<? extends Result> results, Form form) {
        return Flux.<Result>from(results)
                .concatMap(
                        result -> mayHandOver() || form.givesRows() ? Mono.just(result) : CountResult.read(result), 0);
    }

    private boolean mayHandOver() {
        synchronized (lock) {
            unreadResults++;
            return !sent;
        }
    }

    /** For one reading of a result. */
    <T> Flux<T> values(Publisher<T> values) {
        return Flux.from(values)
                .doOnSubscribe(subscription -> {
                    synchronized (lock) {
                        unreadResults--;
                    }
                })
                .bufferUntil(value -> mayPass())
                .concatMap((List<T> passed) -> Flux.fromIterable(passed), 0);
    }

    private boolean mayPass() {
        synchronized (lock) {
            answered |= !sent;
            return !sent;
        }
    }

    void start() {
        Mono<Void> cancel;
        int tried;
        synchronized (lock) {
            if (!running.getAsBoolean()) {
                return;
            }
            cancel = unreadResults == 0 && !answered ? link.revocation(this::stillRuns) : null;
            sent |= cancel != null;
            tried = ++tries;
        }
        Disposable unused = (cancel != null ? cancel : Mono.<Void>empty())
                .subscribe(null, null, () -> link.repeat(tried, this::start));
    }

    /** Whether {@code failure} is the server's word that a cancel of ours has undone the write. */
    boolean isConfirmedBy(Throwable failure) {
        synchronized (lock) {
            return sent
                    && failure instanceof R2dbcException error
                    && Revocation.isConfirmedBy(link.dialect(), error.getSqlState(), error.getErrorCode());
        }
    }

    private boolean stillRuns() {
        synchronized (lock) {
            return running.getAsBoolean();
        }
    }
}
