package io.github.deadline.internal.integration.webflux;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SynchronousSink;

/**
 * The response as a chain that may be cut sees it. Either the chain's answer is sent or the starter's, never parts of
 * both. Cancelling is not enough for that, since an answer that is on its way would still commit its headers.
 */
class GuardedResponse extends ServerHttpResponseDecorator {

    private enum Owner {
        NOBODY,
        CHAIN,
        STARTER
    }

    private final AtomicReference<Owner> owner = new AtomicReference<>(Owner.NOBODY);

    private GuardedResponse(ServerHttpResponse response) {
        super(response);
    }

    static GuardedResponse of(ServerHttpResponse response) {
        return response instanceof ZeroCopyHttpOutputMessage ? new ZeroCopy(response) : new GuardedResponse(response);
    }

    /** Whether the starter may answer. If so, the chain's writes never end, so it must be cancelled. */
    final boolean takeForStarter() {
        return owner.compareAndSet(Owner.NOBODY, Owner.STARTER);
    }

    /** Whether the chain may answer. If so, it will not be cut. */
    final boolean takeForChain() {
        return owner.get() == Owner.CHAIN || owner.compareAndSet(Owner.NOBODY, Owner.CHAIN);
    }

    /** For the end of the chain, or of its body. It never completes if the starter answers. */
    final <T> Mono<T> ending() {
        return Mono.defer(() -> takeForChain() ? Mono.empty() : Mono.never());
    }

    @Override
    public boolean setStatusCode(@Nullable HttpStatusCode status) {
        return !isShutOut() && super.setStatusCode(status);
    }

    @Override
    public boolean setRawStatusCode(@Nullable Integer status) {
        return !isShutOut() && super.setRawStatusCode(status);
    }

    @Override
    public HttpHeaders getHeaders() {
        return isShutOut() ? new HttpHeaders() : super.getHeaders();
    }

    @Override
    public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
        return super.writeWith(guarded(body));
    }

    @Override
    public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
        return super.writeAndFlushWith(guarded(body));
    }

    @Override
    public Mono<Void> setComplete() {
        return takeForChain() ? super.setComplete() : Mono.never();
    }

    /** The commit actions of the chain's filters still add their headers to the starter's answer. */
    private boolean isShutOut() {
        return owner.get() == Owner.STARTER && !isCommitted();
    }

    /** A body's first signal commits the response. A {@code Mono} stays one, so that it is sent in one piece. */
    private <T> Publisher<T> guarded(Publisher<T> body) {
        return body instanceof Mono<T> single
                ? single.<T>handle(this::pass).switchIfEmpty(ending())
                : Flux.from(body).<T>handle(this::pass).concatWith(ending());
    }

    private <T> void pass(T part, SynchronousSink<T> sink) {
        if (takeForChain()) {
            sink.next(part);
        } else if (part instanceof DataBuffer buffer) {
            DataBufferUtils.release(buffer);
        }
    }

    /** Spring sends a file without copying it only to a response of this type. */
    private static final class ZeroCopy extends GuardedResponse implements ZeroCopyHttpOutputMessage {

        ZeroCopy(ServerHttpResponse response) {
            super(response);
        }

        @Override
        public Mono<Void> writeWith(Path file, long position, long count) {
            return takeForChain()
                    ? ((ZeroCopyHttpOutputMessage) getDelegate()).writeWith(file, position, count)
                    : Mono.never();
        }
    }
}
