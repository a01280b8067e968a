package io.github.deadline.internal.integration.webflux;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseCookie;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.util.MultiValueMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The response as a chain that may be cut sees it. Either the chain's answer is sent or the starter's, never parts of
 * both. Cancelling is not enough for that, since an answer that is on its way would still commit its headers.
 *
 * <p>It is no {@link ServerHttpResponseDecorator}, because applications cast a response to the server's base class, and
 * Spring Cloud Gateway sets an unregistered status only on that class. All state is in the real response.
 */
class GuardedResponse extends AbstractServerHttpResponse {

    private enum Owner {
        NOBODY,
        CHAIN,
        STARTER
    }

    private final AtomicReference<Owner> owner = new AtomicReference<>(Owner.NOBODY);
    private final ServerHttpResponse response;

    private GuardedResponse(ServerHttpResponse response) {
        super(response.bufferFactory(), HttpHeaders.EMPTY);
        this.response = response;
    }

    static GuardedResponse of(ServerHttpResponse response) {
        return response instanceof ZeroCopyHttpOutputMessage files
                ? new ZeroCopy(response, files)
                : new GuardedResponse(response);
    }

    /** Whether the starter may answer. If so, the chain's writes never end, so it must be cancelled. */
    final boolean takeForStarter() {
        return owner.compareAndSet(Owner.NOBODY, Owner.STARTER);
    }

    /** Whether the chain may answer. If so, it will not be cut. */
    final boolean takeForChain() {
        return owner.get() == Owner.CHAIN || owner.compareAndSet(Owner.NOBODY, Owner.CHAIN);
    }

    /** For the end of the chain. It never completes if the starter answers. */
    final <T> Mono<T> ending() {
        return Mono.defer(() -> takeForChain() ? Mono.empty() : Mono.never());
    }

    @Override
    public boolean setStatusCode(@Nullable HttpStatusCode status) {
        return owner.get() != Owner.STARTER && response.setStatusCode(status);
    }

    @Override
    public @Nullable HttpStatusCode getStatusCode() {
        return response.getStatusCode();
    }

    /** The commit actions of the chain's filters still add their headers to the starter's answer. */
    @Override
    public HttpHeaders getHeaders() {
        return owner.get() == Owner.STARTER && !isCommitted() ? new HttpHeaders() : response.getHeaders();
    }

    @Override
    public MultiValueMap<String, ResponseCookie> getCookies() {
        return response.getCookies();
    }

    @Override
    public void addCookie(ResponseCookie cookie) {
        response.addCookie(cookie);
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T> T getNativeResponse() {
        return ServerHttpResponseDecorator.getNativeResponse(response);
    }

    @Override
    public void beforeCommit(Supplier<? extends Mono<Void>> action) {
        response.beforeCommit(action);
    }

    @Override
    public boolean isCommitted() {
        return response.isCommitted();
    }

    /** The base class comes here at a body's first signal, and releases that buffer if the chain is cancelled. */
    @Override
    protected Mono<Void> doCommit(@Nullable Supplier<? extends Mono<Void>> write) {
        if (!takeForChain()) {
            return Mono.never();
        }
        return write == null ? response.setComplete() : write.get();
    }

    /** An earlier filter's decorator may expect one of Reactor's two types. */
    @Override
    protected Mono<Void> writeWithInternal(Publisher<? extends DataBuffer> body) {
        return response.writeWith(body instanceof Mono ? body : Flux.from(body));
    }

    @Override
    protected Mono<Void> writeAndFlushWithInternal(Publisher<? extends Publisher<? extends DataBuffer>> body) {
        return response.writeAndFlushWith(Flux.from(body));
    }

    @Override
    protected void applyStatusCode() {}

    @Override
    protected void applyHeaders() {}

    @Override
    protected void applyCookies() {}

    /** Spring sends a file without copying it only to a response of this type. */
    private static final class ZeroCopy extends GuardedResponse implements ZeroCopyHttpOutputMessage {

        private final ZeroCopyHttpOutputMessage files;

        ZeroCopy(ServerHttpResponse response, ZeroCopyHttpOutputMessage files) {
            super(response);
            this.files = files;
        }

        @Override
        public Mono<Void> writeWith(Path file, long position, long count) {
            return doCommit(() -> files.writeWith(file, position, count));
        }
    }
}
