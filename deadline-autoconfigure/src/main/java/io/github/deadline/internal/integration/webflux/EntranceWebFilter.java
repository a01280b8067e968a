package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.policy.entrance.Entrance;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Holds a place at the {@link Entrance} until an exchange completes, fails or is cancelled. */
public final class EntranceWebFilter implements WebFilter {

    private final Entrance entrance;

    public EntranceWebFilter(Entrance entrance) {
        this.entrance = entrance;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        InboundRequest inbound = entrance.isLimited() ? DeadlineWebFilter.inbound(exchange) : null;
        if (inbound == null || inbound.isExempt()) {
            return chain.filter(exchange);
        }
        return Mono.using(
                () -> entrance.enter(inbound.budget()),
                ticket -> decision(ticket)
                        .flatMap(admitted -> admitted ? chain.filter(exchange) : Mono.error(ticket.refusal())),
                Entrance.Ticket::close);
    }

    /** A waiter moves off the thread that told it, which is the timer's or another request's. */
    private static Mono<Boolean> decision(Entrance.Ticket ticket) {
        return ticket.decision().isDone()
                ? Mono.just(ticket.decision().join())
                : Mono.fromFuture(ticket.decision(), true).publishOn(Schedulers.parallel());
    }
}
