package io.github.deadline.internal.integration.webflux;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.util.MultiValueMap;
import org.springframework.util.StringUtils;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A handler that may be writing goes on after its caller has hung up. Reactor Netty has then dropped the request's
 * body, and reports it as empty, which the handler would store. This makes it fail.
 */
final class LostBodyExchange extends ServerWebExchangeDecorator {

    private final BooleanSupplier callerLeft;
    private final ServerHttpRequest request;

    private LostBodyExchange(ServerWebExchange exchange, BooleanSupplier callerLeft) {
        super(exchange);
        this.callerLeft = callerLeft;
        ServerHttpRequest watched = new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
                return super.getBody().switchIfEmpty(failIfLost());
            }
        };
        // A copy, since applications cast a request to Spring's base class, which a decorator does not have.
        this.request = watched.mutate().build();
    }

    static ServerWebExchange of(ServerWebExchange exchange, BooleanSupplier callerLeft) {
        HttpHeaders headers = exchange.getRequest().getHeaders();
        boolean hasBody = headers.getContentLength() > 0 || headers.getFirst(HttpHeaders.TRANSFER_ENCODING) != null;
        return hasBody ? new LostBodyExchange(exchange, callerLeft) : exchange;
    }

    @Override
    public ServerHttpRequest getRequest() {
        return request;
    }

    /** An exchange reads its forms from the request that it was made with. */
    @Override
    public Mono<MultiValueMap<String, String>> getFormData() {
        return checked(super.getFormData(), MediaType.APPLICATION_FORM_URLENCODED_VALUE);
    }

    @Override
    public Mono<MultiValueMap<String, Part>> getMultipartData() {
        return checked(super.getMultipartData(), "multipart/");
    }

    private <V> Mono<MultiValueMap<String, V>> checked(Mono<MultiValueMap<String, V>> form, String type) {
        return StringUtils.startsWithIgnoreCase(request.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE), type)
                ? form.delayUntil(fields -> fields.isEmpty() ? failIfLost() : Mono.empty())
                : form;
    }

    private <T> Mono<T> failIfLost() {
        return Mono.defer(() -> callerLeft.getAsBoolean()
                ? Mono.error(new IOException("Connection reset by peer before the body was read"))
                : Mono.empty());
    }
}
