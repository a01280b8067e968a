package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.policy.inbound.HttpCall;
import io.github.deadline.internal.policy.inbound.PrivateAddresses;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.AbstractServerHttpRequest;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.ClassUtils;
import reactor.netty.http.server.HttpServerRequest;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Sees where a request came from before Spring's ForwardedHeaderTransformer, which runs ahead of every filter, removes
 * the forwarded headers and passes off their first address as the peer's.
 */
public final class CallerAddresses implements HttpHandlerDecoratorFactory {

    private static final ContextView PUBLIC_CALLER = Context.of(CallerAddresses.class, "public");

    private static final boolean REACTOR_NETTY =
            ClassUtils.isPresent("reactor.netty.http.server.HttpServerRequest", CallerAddresses.class.getClassLoader());

    @Override
    public HttpHandler apply(HttpHandler handler) {
        return (request, response) ->
                PrivateAddresses.isForwarded(request.getHeaders()::getFirst) && !areInternal(request)
                        ? handler.handle(request, response).contextWrite(PUBLIC_CALLER)
                        : handler.handle(request, response);
    }

    static boolean areInternal(ServerHttpRequest request, ContextView context) {
        return !context.hasKey(CallerAddresses.class) && areInternal(request);
    }

    static @Nullable String header(ServerHttpRequest request, String name) {
        HttpHeaders headers = request.getHeaders();
        return headers.getFirst(name) == null ? null : HttpCall.join(valuesOf(headers, name));
    }

    /** {@code HttpHeaders.get} does not link on both Spring 6 and 7, and the other way splits each value anew. */
    @SuppressWarnings("unchecked")
    private static List<String> valuesOf(HttpHeaders headers, String name) {
        return (Object) headers instanceof Map<?, ?> spring6
                ? (List<String>) Objects.requireNonNull(spring6.get(name))
                : headers.getValuesAsList(name);
    }

    private static boolean areInternal(ServerHttpRequest request) {
        return isPrivate(request.getRemoteAddress())
                && (!REACTOR_NETTY || isPrivate(ReactorNetty.peer(request)))
                && PrivateAddresses.forwardedOnly(name -> header(request, name));
    }

    private static boolean isPrivate(@Nullable SocketAddress peer) {
        if (peer instanceof InetSocketAddress socket) {
            return socket.isUnresolved()
                    ? PrivateAddresses.contain(socket.getHostString())
                    : PrivateAddresses.contain(socket.getAddress());
        }
        // A Unix socket, or a call from within the process.
        return true;
    }

    /** Its own forwarded-header support rewrites the remote address whoever the peer is. */
    private static final class ReactorNetty {

        static @Nullable SocketAddress peer(ServerHttpRequest request) {
            Object source;
            try {
                source = request instanceof AbstractServerHttpRequest server ? server.getNativeRequest() : null;
            } catch (IllegalStateException mock) {
                return null;
            }
            return source instanceof HttpServerRequest netty ? netty.connectionRemoteAddress() : null;
        }
    }
}
