package io.github.deadline.internal.webflux;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.inbound.ExpiryHandlers;
import io.github.deadline.internal.inbound.InboundRequest;
import java.util.function.Supplier;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Runs controllers through WebFlux's own adapter, but takes an expiry past their catch-all handlers to the filter. */
public final class ExpiryBypassAdapter
        implements HandlerAdapter, DispatchExceptionHandler, HandlerResultHandler, Ordered {

    /** No other result handler takes an interest in it. */
    private static final MethodParameter VOID = new MethodParameter(ClassUtils.getMethod(Runnable.class, "run"), -1);

    private final Supplier<RequestMappingHandlerAdapter> controllers;

    public ExpiryBypassAdapter(Supplier<RequestMappingHandlerAdapter> controllers) {
        this.controllers = controllers;
    }

    /** Just ahead of WebFlux's adapters and its view resolution, which come last. */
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

    /** WebFlux offers the failures of functional routes to each adapter in turn, and its own asks the catch-alls. */
    @Override
    public Mono<HandlerResult> handleError(ServerWebExchange exchange, Throwable failure) {
        InboundRequest inbound = DeadlineWebFilter.inbound(exchange);
        return inbound == null || inbound.expiryBehind(failure) == null
                ? Mono.error(failure)
                : Mono.just(smuggle(failure));
    }

    @Override
    public boolean supports(HandlerResult result) {
        return result.getHandler() instanceof Smuggled;
    }

    @Override
    public Mono<Void> handleResult(ServerWebExchange exchange, HandlerResult result) {
        return Mono.error(((Smuggled) result.getHandler()).failure());
    }

    private static HandlerResult bypass(HandlerResult result, InboundRequest inbound) {
        DispatchExceptionHandler application = result.getExceptionHandler();
        if (application != null) {
            return result.setExceptionHandler((failed, failure) -> inbound.expiryBehind(failure) != null
                    ? Mono.error(failure)
                    : application.handleError(failed, failure));
        }
        // The controller threw rather than return an error signal. WebFlux has then called an exception handler already
        // and does not say with what, so an expiry in this request is taken for the cause if a catch-all answered.
        DeadlineExceededException expiry = inbound.likelyExpiry();
        return expiry != null && ExpiryHandlers.isCatchAll(result.getHandler()) ? smuggle(expiry) : result;
    }

    /** Passed on as a result, a failure meets no more exception handlers on its way to the filters. */
    private static HandlerResult smuggle(Throwable failure) {
        return new HandlerResult(new Smuggled(failure), null, VOID);
    }

    private record Smuggled(Throwable failure) {}
}
