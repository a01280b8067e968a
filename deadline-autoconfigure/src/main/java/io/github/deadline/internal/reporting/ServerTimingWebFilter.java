package io.github.deadline.internal.reporting;

import io.github.deadline.internal.integration.webflux.DeadlineWebFilter;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Adds {@code Server-Timing} as the response is committed. */
public final class ServerTimingWebFilter implements WebFilter, Ordered {

    @Override
    public int getOrder() {
        return DeadlineWebFilter.ORDER - 1;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        exchange.getResponse().beforeCommit(() -> {
            if (exchange.getAttributes().get(InboundRequest.ATTRIBUTE) instanceof InboundRequest inbound) {
                exchange.getResponse().getHeaders().add(ServerTiming.HEADER, ServerTiming.of(inbound.budget()));
            }
            return Mono.empty();
        });
        return chain.filter(exchange);
    }
}
