package io.github.deadline.internal.webflux;

import io.github.deadline.internal.inbound.InboundRequest;
import java.util.function.Supplier;
import org.springframework.core.Ordered;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Runs controllers through WebFlux's own adapter, but takes an expiry past their catch-all handlers to the filter. */
public final class ExpiryBypassAdapter implements HandlerAdapter, Ordered {

    private final Supplier<RequestMappingHandlerAdapter> controllers;

    public ExpiryBypassAdapter(Supplier<RequestMappingHandlerAdapter> controllers) {
        this.controllers = controllers;
    }

    /** Just ahead of WebFlux's adapters, which have no order. */
    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE - 1;
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        Mono<HandlerResult> result = controllers.get().handle(exchange, handler);
        InboundRequest inbound = DeadlineWebFilter.inbound(exchange);
        return inbound == null ? result : result.map(returned -> bypass(returned, inbound));
    }

    private static HandlerResult bypass(HandlerResult result, InboundRequest inbound) {
        DispatchExceptionHandler application = result.getExceptionHandler();
        if (application == null) {
            return result;
        }
        return result.setExceptionHandler((exchange, failure) -> inbound.expiryBehind(failure) != null
                ? Mono.error(failure)
                : application.handleError(exchange, failure));
    }
}
