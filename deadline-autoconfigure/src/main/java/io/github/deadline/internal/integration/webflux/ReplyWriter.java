package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.inbound.ErrorPages;
import io.github.deadline.internal.policy.inbound.ProblemWriter;
import io.github.deadline.internal.policy.inbound.Reply;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.cors.reactive.CorsUtils;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.server.WebHandler;
import org.springframework.web.server.handler.ExceptionHandlingWebHandler;
import reactor.core.publisher.Mono;

/** Sends a {@link Reply} on an uncommitted response, in the form that its caller wants. */
final class ReplyWriter {

    private static final Log LOG = LogFactory.getLog(ReplyWriter.class);

    private final ProblemWriter problems;
    private final ErrorPages pages;
    private final ExchangeCors cors;
    private final Supplier<List<WebExceptionHandler>> errorHandlers;

    ReplyWriter(ProblemWriter problems, BudgetRuntime runtime, ListableBeanFactory beans) {
        this.problems = problems;
        this.pages = new ErrorPages(runtime);
        this.cors = new ExchangeCors(beans);
        this.errorHandlers = SingletonSupplier.of(() ->
                beans.getBeanProvider(WebExceptionHandler.class).orderedStream().toList());
    }

    /** HttpHeaders.remove does not link on both Spring 6 and 7. */
    static void dropStaleHeaders(ServerHttpResponse response) {
        response.getHeaders().headerSet().removeIf(header -> !Reply.keeps(header.getKey()));
    }

    Mono<Void> send(Reply reply, ServerWebExchange exchange, @Nullable String traceId) {
        ServerHttpRequest request = exchange.getRequest();
        ServerHttpResponse response = exchange.getResponse();
        return cors.allow(exchange).flatMap(allowed -> {
            if (allowed && CorsUtils.isPreFlightRequest(request)) {
                // A browser hides a failed preflight from the page, so it is the request itself that gets refused.
                return response.setComplete();
            }
            if (ErrorPages.areWantedBy(request.getHeaders().getFirst(HttpHeaders.ACCEPT))) {
                return render(reply, exchange)
                        .then(Mono.defer(() -> response.isCommitted()
                                ? Mono.empty()
                                : write(reply, ErrorPages.CONTENT_TYPE, ErrorPages.plain(reply), response)));
            }
            byte[] problem = problems.write(reply, request.getPath().value(), traceId);
            return write(reply, MediaType.APPLICATION_PROBLEM_JSON_VALUE, problem, response);
        });
    }

    /** Boot's error page is one of the handlers that WebFlux asks about a failure that has left all filters. */
    private Mono<Void> render(Reply reply, ServerWebExchange exchange) {
        Budget budget = pages.begin(reply);
        if (budget == null) {
            return Mono.empty();
        }
        ServerHttpResponse response = exchange.getResponse();
        // A catch-all among the handlers would set a status of its own.
        response.beforeCommit(() -> Mono.fromRunnable(() -> setHead(reply, response)));
        WebHandler failing =
                any -> Mono.error(new ResponseStatusException(HttpStatusCode.valueOf(reply.status()), reply.detail()));
        return Mono.defer(() -> new ExceptionHandlingWebHandler(failing, errorHandlers.get()).handle(exchange))
                .contextWrite(context -> ReactiveBudgets.with(context, budget))
                .doFinally(signal -> pages.end(reply))
                .doOnError(failure -> LOG.warn("The error page for a " + reply.status() + " failed: " + failure))
                .onErrorComplete(failure -> !response.isCommitted());
    }

    private static void setHead(Reply reply, ServerHttpResponse response) {
        response.setRawStatusCode(reply.status());
        reply.headers().forEach(response.getHeaders()::set);
    }

    private static Mono<Void> write(Reply reply, String type, byte[] body, ServerHttpResponse response) {
        setHead(reply, response);
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, type);
        response.getHeaders().setContentLength(body.length);
        return response.writeWith(
                Mono.fromSupplier(() -> response.bufferFactory().wrap(body)));
    }
}
