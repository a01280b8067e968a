package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.policy.inbound.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.cors.reactive.CorsUtils;
import org.springframework.web.cors.reactive.CorsWebFilter;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Gives a reply the CORS headers that it would have got further in. It asks what the exchange would have met, in the
 * same order: each {@link CorsWebFilter}, Spring Security's among them, and then the handler mappings.
 */
final class ExchangeCors {

    private static final Log LOG = LogFactory.getLog(ExchangeCors.class);

    /** Applies one part of the application's CORS configuration, and does nothing else. */
    private interface Source {
        Mono<Void> apply(ServerWebExchange exchange);
    }

    private final Supplier<List<Source>> sources;

    ExchangeCors(ListableBeanFactory beans) {
        this.sources = SingletonSupplier.of(() -> findSources(beans));
    }

    /** Gives whether the request comes from another origin, and that one is allowed. */
    Mono<Boolean> allow(ServerWebExchange exchange) {
        if (exchange.getRequest().getHeaders().getOrigin() == null) {
            return Mono.just(false);
        }
        HttpHeaders headers = exchange.getResponse().getHeaders();
        return (isAllowed(headers) ? Mono.empty() : ask(exchange)).then(Mono.fromSupplier(() -> {
            if (isAllowed(headers)) {
                headers.add(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, Reply.EXPOSED_HEADERS);
            }
            return isAllowed(headers);
        }));
    }

    private static boolean isAllowed(HttpHeaders headers) {
        return headers.getAccessControlAllowOrigin() != null;
    }

    private Mono<Void> ask(ServerWebExchange exchange) {
        return Flux.defer(() -> CorsUtils.isCorsRequest(exchange.getRequest())
                        ? Flux.fromIterable(sources.get())
                        : Flux.empty())
                .concatMap(source -> {
                    TrialExchange trial = new TrialExchange(exchange);
                    return source.apply(trial).thenReturn(trial);
                })
                .filter(trial -> trial.rejected || isAllowed(trial.headers))
                .next()
                .filter(trial -> !trial.rejected)
                .doOnNext(trial -> trial.headers.forEach(exchange.getResponse().getHeaders()::put))
                // As for a malformed origin, or a method that no handler takes.
                .doOnError(failure -> LOG.debug("Could not work out the CORS headers of a refusal", failure))
                .onErrorComplete()
                .then();
    }

    private static List<Source> findSources(ListableBeanFactory beans) {
        List<Source> sources = new ArrayList<>();
        for (WebFilter filter :
                beans.getBeanProvider(WebFilter.class).orderedStream().toList()) {
            if (filter instanceof CorsWebFilter) {
                sources.add(exchange -> run(filter, exchange));
            } else if (filter.getClass().getName().equals(DeadlineWebFilter.SECURITY_FILTER)) {
                sources.add(new Security(beans));
            }
        }
        // A mapping applies its CORS configuration as it finds the handler.
        List<HandlerMapping> mappings =
                beans.getBeanProvider(HandlerMapping.class).orderedStream().toList();
        sources.add(exchange -> Flux.fromIterable(mappings)
                .concatMap(mapping -> mapping.getHandler(exchange))
                .next()
                .then());
        return sources;
    }

    private static Mono<Void> run(WebFilter filter, ServerWebExchange exchange) {
        return filter.filter(exchange, passed -> Mono.empty());
    }

    private record Security(List<SecurityWebFilterChain> chains) implements Source {

        Security(ListableBeanFactory beans) {
            this(beans.getBeanProvider(SecurityWebFilterChain.class)
                    .orderedStream()
                    .toList());
        }

        @Override
        public Mono<Void> apply(ServerWebExchange exchange) {
            return Flux.fromIterable(chains)
                    .filterWhen(chain -> chain.matches(exchange))
                    .next()
                    .flatMapMany(SecurityWebFilterChain::getWebFilters)
                    .ofType(CorsWebFilter.class)
                    .concatMap(filter -> run(filter, exchange))
                    .then();
        }
    }

    /** Collects what a source makes of an exchange, and lets none of it reach the real one. */
    private static final class TrialExchange extends ServerWebExchangeDecorator {

        private final Map<String, Object> attributes;
        private final HttpHeaders headers = new HttpHeaders();
        private volatile boolean rejected;

        TrialExchange(ServerWebExchange exchange) {
            super(exchange);
            this.attributes = new ConcurrentHashMap<>(exchange.getAttributes());
        }

        @Override
        public Map<String, Object> getAttributes() {
            return attributes;
        }

        @Override
        public ServerHttpResponse getResponse() {
            return new ServerHttpResponseDecorator(super.getResponse()) {
                @Override
                public HttpHeaders getHeaders() {
                    return headers;
                }

                @Override
                public boolean setStatusCode(@Nullable HttpStatusCode status) {
                    rejected = status != null && status.isError();
                    return true;
                }
            };
        }
    }
}
