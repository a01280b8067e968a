package io.github.deadline.internal.integration.webflux;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.inbound.ExpiryHandlers;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.inbound.ProblemWriter;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ReactiveAdapterRegistry;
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

/** Answers an expiry: through the application's handler for that very exception, or else with the starter's reply. */
public final class ExchangeReplies {

    private final ExpiryHandlers handlers;
    private final ObjectProvider<HandlerResultHandler> resultHandlers;
    private final ReplyWriter writer;

    public ExchangeReplies(ProblemWriter problems, BudgetRuntime runtime, ApplicationContext context) {
        this.handlers = new ExpiryHandlers(context);
        this.resultHandlers = context.getBeanProvider(HandlerResultHandler.class);
        this.writer = new ReplyWriter(problems, runtime, context);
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
        ReplyWriter.dropStaleHeaders(response);
        Object handler = exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE);
        HandlerMethod own = handler == null ? null : handlers.find(handler);
        if (handler == null || own == null) {
            return writer.send(inbound.giveUp(failure, expiry), exchange, inbound.traceId());
        }
        return invoke(own, exchange, expiry, handler)
                .flatMap(result -> render(exchange, result))
                .doOnTerminate(inbound::abandon)
                .onErrorResume(
                        declined -> !response.isCommitted(),
                        declined -> writer.send(inbound.giveUp(failure, expiry), exchange, inbound.traceId()));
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
}
