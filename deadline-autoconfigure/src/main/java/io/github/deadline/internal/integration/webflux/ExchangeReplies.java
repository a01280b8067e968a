package io.github.deadline.internal.integration.webflux;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.policy.inbound.ExpiryHandlers;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.inbound.Reply;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.result.method.InvocableHandlerMethod;
import org.springframework.web.reactive.result.method.annotation.ModelMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.PrincipalMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ServerWebExchangeMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.WebSessionMethodArgumentResolver;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Answers an expiry: through the application's handler for that very exception, or else with the problem reply. */
public final class ExchangeReplies {

    private final ExpiryHandlers handlers;
    private final ObjectProvider<HandlerResultHandler> resultHandlers;

    public ExchangeReplies(ExpiryHandlers handlers, ObjectProvider<HandlerResultHandler> resultHandlers) {
        this.handlers = handlers;
        this.resultHandlers = resultHandlers;
    }

    Mono<Void> answer(ServerWebExchange exchange, InboundRequest inbound, Throwable failure) {
        DeadlineExceededException expiry = inbound.expiryBehindUnhandled(failure);
        if (expiry == null) {
            return Mono.error(failure);
        }
        ServerHttpResponse response = exchange.getResponse();
        if (response.isCommitted()) {
            // The server closes the connection, so the caller cannot take the part for the whole.
            inbound.breakOff();
            return Mono.error(failure);
        }
        dropStaleHeaders(response.getHeaders());
        Object handler = exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE);
        HandlerMethod own = handler == null ? null : handlers.find(handler);
        if (handler == null || own == null) {
            return send(inbound.giveUp(failure, expiry), response);
        }
        return invoke(own, exchange, expiry, handler)
                .flatMap(result -> render(exchange, result))
                .doOnTerminate(inbound.budget().request()::abandon)
                .onErrorResume(
                        declined -> !response.isCommitted(),
                        declined -> send(inbound.giveUp(failure, expiry), response));
    }

    /** WebFlux has no way to call one chosen exception handler, and would let an earlier advice's catch-all win. */
    private static Mono<HandlerResult> invoke(HandlerMethod method, ServerWebExchange exchange, Object... provided) {
        ReactiveAdapterRegistry adapters = ReactiveAdapterRegistry.getSharedInstance();
        InvocableHandlerMethod invocable = new InvocableHandlerMethod(method);
        invocable.setArgumentResolvers(List.of(
                new ServerWebExchangeMethodArgumentResolver(adapters),
                new ModelMethodArgumentResolver(adapters),
                new PrincipalMethodArgumentResolver(adapters),
                new WebSessionMethodArgumentResolver(adapters)));
        exchange.getAttributes().remove(HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE);
        return invocable.invoke(exchange, new BindingContext(), provided);
    }

    private Mono<Void> render(ServerWebExchange exchange, HandlerResult result) {
        return resultHandlers
                .orderedStream()
                .filter(handler -> handler.supports(result))
                .findFirst()
                .orElseThrow()
                .handleResult(exchange, result);
    }

    private static void dropStaleHeaders(HttpHeaders headers) {
        // HttpHeaders.remove does not link on both Spring 6 and 7.
        headers.headerSet().removeIf(header -> !Reply.keeps(header.getKey()));
    }

    private static Mono<Void> send(Reply reply, ServerHttpResponse response) {
        byte[] body = reply.body();
        response.setRawStatusCode(reply.status());
        reply.headers().forEach(response.getHeaders()::set);
        response.getHeaders().setContentLength(body.length);
        return response.writeWith(
                Mono.fromSupplier(() -> response.bufferFactory().wrap(body)));
    }
}
