package io.github.deadline.internal.support.reactive;

import io.github.deadline.internal.policy.admission.Ending;
import io.github.deadline.internal.policy.admission.Ticket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Waits for a turn at a gate without blocking. */
public final class ReactiveTickets {

    private ReactiveTickets() {}

    /**
     * Goes on with {@code next} once the {@code ticket} has been decided: at once, or else off the thread that decided
     * it. A cancel before then gives the turn up.
     */
    public static <T> Mono<T> afterTurn(@Nullable Ticket ticket, Supplier<Mono<T>> next) {
        if (ticket == null || !ticket.isWaiting()) {
            return next.get();
        }
        // What follows may block if it could have on this thread.
        Scheduler resuming = Schedulers.isInNonBlockingThread() ? Schedulers.parallel() : Schedulers.boundedElastic();
        AtomicBoolean settled = new AtomicBoolean();
        return Mono.fromFuture(ticket.decision(), true)
                .publishOn(resuming)
                .doOnCancel(() -> {
                    if (settled.compareAndSet(false, true)) {
                        ticket.release(Ending.UNMEASURED);
                    }
                })
                .flatMap(decided -> settled.compareAndSet(false, true) ? next.get() : Mono.empty());
    }
}
