package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Comes last, so that any request can be turned away for as long as its handler has not begun. */
public final class HandlerStartWebFilter implements WebFilter, Ordered {

    /** {@code first} and then this filter, as one. */
    static WebFilter after(WebFilter first) {
        WebFilter last = new HandlerStartWebFilter();
        return (exchange, chain) -> first.filter(exchange, passed -> last.filter(passed, chain));
    }

    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        InboundRequest inbound = DeadlineWebFilter.inbound(exchange);
        if (inbound != null) {
            inbound.enterHandler();
        }
        return chain.filter(exchange);
    }
}
