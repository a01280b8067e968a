package io.github.deadline.internal.integration.webflux;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.policy.admission.Door;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.support.reactive.ReactiveTickets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.Ordered;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Takes a request through the {@link Door}, and then to the adapter that WebFlux would have given its handler to. */
final class AdmissionAdapter implements HandlerAdapter, Ordered {

    private final Door door;
    private final SingletonSupplier<HandlerAdapter[]> others;

    AdmissionAdapter(Door door, ObjectProvider<HandlerAdapter> adapters) {
        this.door = door;
        this.others = SingletonSupplier.of(() ->
                adapters.orderedStream().filter(adapter -> !equals(adapter)).toArray(HandlerAdapter[]::new));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return adapterFor(handler) != null;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        HandlerAdapter adapter = Objects.requireNonNull(adapterFor(handler));
        InboundRequest inbound = DeadlineWebFilter.inbound(exchange);
        try {
            Ticket ticket = inbound != null && inbound.hasDeadline() ? door.enter(inbound.budget()) : null;
            return ticket != null && ticket.isWaiting()
                    ? ReactiveTickets.afterTurn(ticket, () -> pass(ticket, adapter, exchange, handler))
                    : pass(ticket, adapter, exchange, handler);
        } catch (DeadlineExceededException refused) {
            return Mono.error(refused);
        }
    }

    private Mono<HandlerResult> pass(
            @Nullable Ticket ticket, HandlerAdapter adapter, ServerWebExchange exchange, Object handler) {
        if (ticket != null) {
            door.pass(ticket);
        }
        return adapter.handle(exchange, handler);
    }

    private @Nullable HandlerAdapter adapterFor(Object handler) {
        for (HandlerAdapter adapter : others.obtain()) {
            if (adapter.supports(handler)) {
                return adapter;
            }
        }
        return null;
    }
}
