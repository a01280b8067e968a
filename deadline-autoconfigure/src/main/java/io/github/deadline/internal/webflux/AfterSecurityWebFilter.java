package io.github.deadline.internal.webflux;

import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Starts to enforce the deadline behind Spring Security, so that no budget can cancel the record of a failed login. */
public final class AfterSecurityWebFilter implements WebFilter, Ordered {

    /** Spring Security's filter is fixed at -100. */
    private static final int ORDER = -99;

    @Override
    public int getOrder() {
        return ORDER;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ExchangeRun run = exchange.getAttribute(ExchangeRun.SECURED_ATTRIBUTE);
        return run == null ? chain.filter(exchange) : run.enforceOn(chain.filter(exchange));
    }
}
