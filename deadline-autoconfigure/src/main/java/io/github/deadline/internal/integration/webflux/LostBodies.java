package io.github.deadline.internal.integration.webflux;

import java.io.IOException;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A handler that may be writing goes on after its caller has hung up. Reactor Netty has then dropped the request's
 * body, and reports it as empty, which the handler would store. This makes it fail. It sits below the exchange, whose
 * form data is bound to the first request that it is given.
 */
final class LostBodies implements HttpHandlerDecoratorFactory {

    @Override
    public HttpHandler apply(HttpHandler handler) {
        return (request, response) -> {
            HttpHeaders headers = request.getHeaders();
            if (headers.getContentLength() <= 0 && headers.getFirst(HttpHeaders.TRANSFER_ENCODING) == null) {
                return handler.handle(request, response);
            }
            Watched watched = new Watched(request);
            // A copy, since applications cast a request to Spring's base class, which a decorator does not have.
            return handler.handle(watched.mutate().build(), response).doOnCancel(watched::callerLeft);
        };
    }

    private static final class Watched extends ServerHttpRequestDecorator {

        private volatile boolean left;

        Watched(ServerHttpRequest request) {
            super(request);
        }

        void callerLeft() {
            left = true;
        }

        @Override
        public Flux<DataBuffer> getBody() {
            return super.getBody()
                    .switchIfEmpty(Mono.defer(() -> left
                            ? Mono.error(new IOException("Connection reset by peer before the body was read"))
                            : Mono.empty()));
        }
    }
}
