package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.policy.inbound.HttpCall;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.micrometer.observation.Observation;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.observation.ServerRequestObservationContext;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.pattern.PathPattern;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** An exchange as the inbound policy sees it. */
record ExchangeCall(ServerWebExchange exchange, ContextView context) implements HttpCall {

    /** A commit action slows every response that has one, so it is added only now. */
    @Override
    public void onRetryFutile() {
        ServerHttpResponse response = exchange.getResponse();
        if (!response.isCommitted()) {
            response.beforeCommit(() -> {
                if (status() >= 500) {
                    response.getHeaders().set(DeadlineHeaders.RETRY, "no");
                }
                return Mono.empty();
            });
        }
    }

    @Override
    public String method() {
        return exchange.getRequest().getMethod().name();
    }

    @Override
    public String path() {
        return exchange.getRequest().getPath().pathWithinApplication().value();
    }

    @Override
    public @Nullable String header(String name) {
        return CallerAddresses.header(exchange.getRequest(), name);
    }

    @Override
    public boolean isInternal() {
        return CallerAddresses.areInternal(exchange.getRequest(), context);
    }

    @Override
    public @Nullable String handlerPattern() {
        return exchange.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE) instanceof PathPattern pattern
                ? pattern.getPatternString()
                : exchange.getAttribute(PATTERN_ATTRIBUTE);
    }

    @Override
    public @Nullable Object handler() {
        return exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE);
    }

    @Override
    public Observation.@Nullable Context observation() {
        return exchange.getAttribute(ServerRequestObservationContext.CURRENT_OBSERVATION_CONTEXT_ATTRIBUTE);
    }

    @Override
    public boolean hasResponseBegun() {
        ServerHttpResponse response = exchange.getResponse();
        if (response.isCommitted()) {
            return true;
        }
        // WebFlux holds a stream's headers back until its first element.
        String type = response.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE);
        return type != null
                && (type.startsWith(MediaType.TEXT_EVENT_STREAM_VALUE)
                        || type.startsWith(MediaType.APPLICATION_NDJSON_VALUE));
    }

    int status() {
        HttpStatusCode status = exchange.getResponse().getStatusCode();
        return status == null ? 200 : status.value();
    }
}
