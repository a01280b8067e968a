package io.github.deadline.it.clients;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.LoopResources;
import reactor.netty.tcp.SslProvider;

/** A service that behaves as each test tells it to. Reactor Netty serves it, as it reports a disconnect at once. */
final class Callee {

    static final String REMAINING = "Deadline-Remaining-Ms";

    private static final Map<String, Endpoint> ENDPOINTS = new ConcurrentHashMap<>();
    private static final AtomicInteger IDS = new AtomicInteger();

    static final Callee PLAIN = new Callee("http", HttpServer.create());

    /** Speaks HTTP/2 to a client that can. */
    static final Callee SECURE = new Callee(
            "https",
            HttpServer.create()
                    .protocol(HttpProtocol.H2, HttpProtocol.HTTP11)
                    .secure(tls -> tls.sslContext((SslProvider.GenericSslContextSpec<?>) Http2SslContextSpec.forServer(
                            Tls.BUNDLE.getManagers().getKeyManagerFactory()))));

    private final String scheme;
    private final DisposableServer server;

    private Callee(String scheme, HttpServer server) {
        this.scheme = scheme;
        this.server = server.host("127.0.0.1")
                .runOn(LoopResources.create("callee", 2, true))
                .handle((request, response) -> ENDPOINTS.get(request.fullPath()).serve(request, response))
                .bindNow();
    }

    String scheme() {
        return scheme;
    }

    Endpoint that(Behaviour behaviour) {
        String path = "/" + IDS.incrementAndGet();
        Endpoint endpoint = new Endpoint(URI.create(scheme + "://127.0.0.1:" + server.port() + path), behaviour);
        ENDPOINTS.put(path, endpoint);
        return endpoint;
    }

    interface Behaviour extends BiFunction<HttpServerRequest, HttpServerResponse, Publisher<Void>> {}

    /** Reactor Netty 1.2 can stop reading a kept connection after a reply that was written from another thread. */
    static Scheduler eventLoop(HttpServerRequest request) {
        CompletableFuture<Channel> channel = new CompletableFuture<>();
        request.withConnection(connection -> channel.complete(connection.channel()));
        return Schedulers.fromExecutorService(channel.join().eventLoop());
    }

    static Behaviour answers() {
        return answersAfter(Duration.ZERO);
    }

    static Behaviour answersAfter(Duration delay) {
        return (request, response) -> request.receive()
                .then(Mono.delay(delay, eventLoop(request)))
                .flatMap(due -> response.sendString(Mono.just("done")).then());
    }

    static Behaviour stalls() {
        return (request, response) -> request.receive().then(Mono.never());
    }

    static Behaviour stallsInTheBody() {
        return (request, response) -> response.sendString(Flux.just("part").concatWith(Mono.never()));
    }

    static Behaviour drips() {
        return (request, response) -> response.sendString(
                Flux.interval(Duration.ofMillis(20)).onBackpressureDrop().map(tick -> "."));
    }

    static Behaviour redirectsAfter(Duration delay, Endpoint target) {
        return (request, response) -> Mono.delay(delay, eventLoop(request))
                .then(Mono.defer(() -> response.sendRedirect(target.uri().toString())));
    }

    static Behaviour resets() {
        return (request, response) -> {
            request.withConnection(connection -> {
                Channel channel = connection.channel();
                channel.config().setOption(ChannelOption.SO_LINGER, 0);
                channel.close();
            });
            return Mono.never();
        };
    }

    /** One request as the callee saw it. {@code closed} follows its socket, or its stream under HTTP/2. */
    record Visit(List<String> budgets, boolean http2, CompletableFuture<Void> closed) {

        long budgetMillis() {
            return Long.parseLong(String.join(",", budgets));
        }
    }

    record Endpoint(URI uri, Behaviour behaviour, List<Visit> visits) {

        Endpoint(URI uri, Behaviour behaviour) {
            this(uri, behaviour, new CopyOnWriteArrayList<>());
        }

        Visit lastVisit() {
            return visits.get(visits.size() - 1);
        }

        private Publisher<Void> serve(HttpServerRequest request, HttpServerResponse response) {
            request.withConnection(connection -> {
                Channel channel = connection.channel();
                boolean stream = channel.parent() != null && channel.parent().parent() != null;
                Visit visit = new Visit(request.requestHeaders().getAll(REMAINING), stream, new CompletableFuture<>());
                channel.closeFuture().addListener(closed -> visit.closed().complete(null));
                visits.add(visit);
            });
            return behaviour.apply(request, response);
        }
    }
}
