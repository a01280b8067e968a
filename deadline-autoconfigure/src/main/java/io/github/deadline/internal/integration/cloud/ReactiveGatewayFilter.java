package io.github.deadline.internal.integration.cloud;

import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.CLIENT_RESPONSE_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.GATEWAY_LOADBALANCER_RESPONSE_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.GATEWAY_PREDICATE_MATCHED_PATH_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.GATEWAY_PREDICATE_MATCHED_PATH_ROUTE_ID_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.GATEWAY_REQUEST_URL_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.GATEWAY_ROUTE_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.isAlreadyRouted;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.inbound.HttpCall;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Dependency;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.support.reactive.ReactiveTickets;
import java.net.URI;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.Response;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.headers.HttpHeadersFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClientResponse;

/**
 * Makes each request that the WebFlux gateway passes on an attempt, which lasts until the reply's headers. The body is
 * then the inbound response, which is free of the deadline once it has begun.
 */
public final class ReactiveGatewayFilter implements GlobalFilter, Ordered {

    private static final String ATTEMPT = Attempt.class.getName();

    private final Outbound outbound;

    public ReactiveGatewayFilter(Outbound outbound) {
        this.outbound = outbound;
    }

    /** Just ahead of the routing filters, and so inside a route's retries. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE - 2;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        nameRoute(exchange);
        URI url = exchange.getAttribute(GATEWAY_REQUEST_URL_ATTR);
        ServerHttpRequest request = exchange.getRequest();
        if (url == null || isAlreadyRouted(exchange) || !isPlainHttp(url, request)) {
            return chain.filter(exchange);
        }
        return Mono.deferContextual(context -> {
            Budget budget = ReactiveBudgets.current(context, outbound.runtime());
            Call call = Call.proxied(
                            budget,
                            dependency(exchange, url),
                            request.getMethod().name())
                    .to(url, request.getHeaders()::getFirst);
            Ticket turn = call.queue();
            return ReactiveTickets.afterTurn(turn, () -> {
                Attempt attempt = call.attempt(turn);
                exchange.getAttributes().put(ATTEMPT, attempt);
                // An expiry is no IOException, so a route that retries those leaves it alone.
                return ReactiveBudgets.bound(chain.filter(exchange), attempt.step(), attempt::cut)
                        .doOnSuccess(routed -> replied(exchange, call, attempt))
                        .doOnError(attempt::failed)
                        .doOnCancel(attempt::finished);
            });
        });
    }

    /** By its path pattern, as on MVC. A route's id may be a random one that changes with each refresh. */
    private static void nameRoute(ServerWebExchange exchange) {
        Route route = exchange.getAttribute(GATEWAY_ROUTE_ATTR);
        String pattern = exchange.getAttribute(GATEWAY_PREDICATE_MATCHED_PATH_ATTR);
        if (route != null
                && pattern != null
                && route.getId().equals(exchange.getAttribute(GATEWAY_PREDICATE_MATCHED_PATH_ROUTE_ID_ATTR))) {
            exchange.getAttributes().put(HttpCall.PATTERN_ATTRIBUTE, pattern);
        }
    }

    private static boolean isPlainHttp(URI url, ServerHttpRequest request) {
        return ("http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme()))
                && !"websocket".equalsIgnoreCase(request.getHeaders().getUpgrade());
    }

    private Dependency dependency(ServerWebExchange exchange, URI url) {
        // A fallback route shares the exchange, so the balancer's choice may be an earlier route's.
        if (exchange.getAttribute(GATEWAY_LOADBALANCER_RESPONSE_ATTR) instanceof Response<?> chosen
                && chosen.getServer() instanceof ServiceInstance instance
                && instance.getServiceId() != null
                && instance.getHost().equals(url.getHost())
                && (instance.getPort() == url.getPort() || instance.getPort() < 0)) {
            return outbound.dependencies().service(instance.getServiceId());
        }
        return outbound.dependencies().at(url);
    }

    private static void replied(ServerWebExchange exchange, Call call, Attempt attempt) {
        if (exchange.getAttribute(CLIENT_RESPONSE_ATTR) instanceof HttpClientResponse reply) {
            int status = reply.status().code();
            attempt.replied(status, reply.responseHeaders()::get);
            call.beginResponseIfStream(status);
        }
        attempt.finished();
    }

    /** Replaces the caller's deadline headers, on WebSocket handshakes too. */
    public static final class Headers implements HttpHeadersFilter, Ordered {

        private final CallerHeaders callers;

        public Headers(CallerHeaders callers) {
            this.callers = callers;
        }

        /** After the hop-by-hop filter, which removes whatever the caller names in {@code Connection}. */
        @Override
        public int getOrder() {
            return LOWEST_PRECEDENCE;
        }

        @Override
        public HttpHeaders filter(HttpHeaders input, ServerWebExchange exchange) {
            HttpHeaders headers = callers.strip(input);
            if (exchange.getAttribute(ATTEMPT) instanceof Attempt attempt) {
                attempt.writeHeaders((name, value) -> {
                    if (value != null) {
                        headers.set(name, value);
                    }
                });
            }
            return headers;
        }
    }
}
