package io.github.deadline.internal.integration.webclient;

import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.http.client.reactive.ClientHttpResponse;
import org.springframework.http.client.reactive.ClientHttpResponseDecorator;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.util.context.Context;

/**
 * Passes a cancel on to the transport, which Spring's connectors for Apache, Jetty and the JDK do not always do. They
 * keep no handle on an exchange, so one that has a limit goes through a twin of the connector that does.
 */
final class AbortingConnector implements ClientHttpConnector {

    /** Marks an exchange that has a limit. All others go through the application's connector. */
    static final Context BOUNDED = Context.of(AbortingConnector.class, true);

    /** Makes a connector for one exchange, which puts the way to end that exchange in {@code abort}. */
    interface Twins {
        ClientHttpConnector open(Disposable.Swap abort);
    }

    private final ClientHttpConnector own;
    private final Twins twins;

    private AbortingConnector(ClientHttpConnector own, Twins twins) {
        this.own = own;
        this.twins = twins;
    }

    ClientHttpConnector own() {
        return own;
    }

    /** Null where {@code own} needs no help, or is an application's subclass, which may send in its own way. */
    static @Nullable ClientHttpConnector around(ClientHttpConnector own) {
        Twins twins = switch (own.getClass().getName()) {
            case "org.springframework.http.client.reactive.HttpComponentsClientHttpConnector" ->
                AbortableApacheClient.twinsOf(own);
            case "org.springframework.http.client.reactive.JdkClientHttpConnector" -> AbortableJdkClient.twinsOf(own);
            case "org.springframework.http.client.reactive.JettyClientHttpConnector" -> JettyAborts.twinsOf(own);
            default -> null;
        };
        return twins == null ? null : new AbortingConnector(own, twins);
    }

    @Override
    public Mono<ClientHttpResponse> connect(
            HttpMethod method, URI uri, Function<? super ClientHttpRequest, Mono<Void>> writer) {
        return Mono.deferContextual(context -> {
            if (!context.hasKey(AbortingConnector.class)) {
                return own.connect(method, uri, writer);
            }
            Disposable.Swap abort = Disposables.swap();
            AtomicBoolean replied = new AtomicBoolean();
            return twins.open(abort)
                    .connect(method, uri, writer)
                    .<ClientHttpResponse>map(reply -> {
                        replied.set(true);
                        return new Reply(reply, abort);
                    })
                    .doFinally(signal -> {
                        // Operators also cancel a Mono once they have its value.
                        if (signal == SignalType.CANCEL && !replied.get()) {
                            abort.dispose();
                        }
                    });
        });
    }

    private static final class Reply extends ClientHttpResponseDecorator {

        private final Disposable abort;

        Reply(ClientHttpResponse reply, Disposable abort) {
            super(reply);
            this.abort = abort;
        }

        @Override
        public Flux<DataBuffer> getBody() {
            return super.getBody().doFinally(signal -> {
                if (signal == SignalType.CANCEL) {
                    abort.dispose();
                }
            });
        }
    }
}
