package io.github.deadline.internal.integration.executor;

import kotlin.coroutines.CoroutineContext;
import org.springframework.core.Ordered;
import org.springframework.web.server.CoWebFilter;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Names the context in which WebFlux starts an exchange's coroutines. A filter of the application's adds to it. */
final class CoroutineWebFilter implements WebFilter, Ordered {

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        exchange.getAttributes()
                .merge(
                        CoWebFilter.COROUTINE_CONTEXT_ATTRIBUTE,
                        CoroutineBudget.contextOfHandler(null),
                        (theirs, ours) -> ((CoroutineContext) ours).plus((CoroutineContext) theirs));
        return chain.filter(exchange);
    }
}
