package io.github.deadline.internal.webflux;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.inbound.ExpiryHandlers;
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
    private final ExchangeReplies replies;

    public ExpiryBypassAdapter(Supplier<RequestMappingHandlerAdapter> controllers, ExchangeReplies replies) {
        this.replies = replies;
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
        return inbound == null ? result : result.flatMap(returned -> bypass(exchange, returned, inbound));
    }

    private Mono<HandlerResult> bypass(ServerWebExchange exchange, HandlerResult result, InboundRequest inbound) {
        DispatchExceptionHandler application = result.getExceptionHandler();
        if (application != null) {
            return Mono.just(result.setExceptionHandler((failed, failure) -> inbound.expiryBehind(failure) != null
                    ? Mono.error(failure)
                    : application.handleError(failed, failure)));
        }
        // The controller threw rather than return an error signal. WebFlux has then called an exception handler already
        // and does not say with what, so an expiry in this request is taken for the cause if a catch-all answered.
        DeadlineExceededException expiry = inbound.budget().request().lastExpiry();
        return expiry != null && ExpiryHandlers.isCatchAll(result.getHandler())
                ? replies.answer(exchange, inbound, expiry).then(Mono.empty())
                : Mono.just(result);
    }
}
