package io.github.deadline.internal.integration.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Subscription;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseCookie;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.security.web.server.WebFilterChainProxy;
import org.springframework.web.server.WebHandler;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerResponse;

/** An answer that is on its way as the chain is cancelled must not be mixed with the starter's. */
class AnswerAtTheDeadlineTest {

    enum Answer {
        ONE_PIECE(response -> response.writeWith(Mono.just(body(response)))),
        PIECES(response -> response.writeWith(Flux.just(body(response)))),
        FLUSHED(response -> response.writeAndFlushWith(Flux.just(Mono.just(body(response))))),
        COMPLETED(ServerHttpResponse::setComplete),
        STATUS_ONLY(response -> Mono.empty());

        private final Function<ServerHttpResponse, Mono<Void>> write;

        Answer(Function<ServerHttpResponse, Mono<Void>> write) {
            this.write = write;
        }

        Mono<Void> sendTo(ServerHttpResponse response) {
            response.setStatusCode(HttpStatus.CREATED);
            return write.apply(response);
        }

        private static DataBuffer body(ServerHttpResponse response) {
            response.getHeaders().setContentLength(1);
            return response.bufferFactory().wrap(new byte[] {'1'});
        }
    }

    static Stream<Arguments> answers() {
        return Stream.of(Answer.values())
                .flatMap(answer -> Stream.of(Arguments.of(answer, false), Arguments.of(answer, true)));
    }

    @ParameterizedTest
    @MethodSource("answers")
    void theCallerGetsTheStartersWholeReplyWithTheHeadersOfCommitActions(Answer answer, boolean secured) {
        HttpResponse<String> reply = get(secured, 300, exchange -> {
            ServerHttpResponse response = exchange.getResponse();
            response.beforeCommit(
                    () -> Mono.fromRunnable(() -> response.getHeaders().set("Shop", "open")));
            return arrivingAsItIsCancelled().flatMap(value -> answer.sendTo(response));
        });

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.body()).contains("\"status\":504").endsWith("}");
        assertThat(reply.headers().firstValue("Shop")).hasValue("open");
    }

    @ParameterizedTest
    @MethodSource("answers")
    void anAnswerInTimeIsTheApplications(Answer answer, boolean secured) {
        HttpResponse<String> reply = get(
                secured,
                20_000,
                exchange -> Mono.delay(Duration.ofMillis(1)).flatMap(tick -> answer.sendTo(exchange.getResponse())));

        assertThat(reply.statusCode()).isEqualTo(201);
        assertThat(reply.body()).isEqualTo(answer.compareTo(Answer.COMPLETED) < 0 ? "1" : "");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStatusThatComesWhileTheReplyIsCommittedIsIgnored(boolean secured) {
        HttpResponse<String> reply = get(secured, 300, exchange -> {
            ServerHttpResponse response = exchange.getResponse();
            response.beforeCommit(() -> Mono.delay(Duration.ofMillis(1))
                    .doOnNext(tick -> response.setRawStatusCode(201))
                    .then());
            return Mono.never();
        });

        assertThat(reply.statusCode()).isEqualTo(504);
    }

    @Test
    void theResponseCanStillBeCastToTheServersBaseClass() {
        HttpResponse<String> reply = get(false, 20_000, exchange -> {
            HttpServerResponse netty = ((AbstractServerHttpResponse) exchange.getResponse()).getNativeResponse();
            netty.header("Shop", "open");
            exchange.getResponse().addCookie(ResponseCookie.from("seat", "7").build());
            return Mono.empty();
        });

        assertThat(reply.headers().firstValue("Shop")).hasValue("open");
        assertThat(reply.headers().firstValue("Set-Cookie")).hasValue("seat=7");
    }

    @Test
    void aFileCanStillBeSentWithoutCopying() {
        AtomicBoolean zeroCopy = new AtomicBoolean();

        get(
                false,
                20_000,
                exchange -> Mono.fromRunnable(
                        () -> zeroCopy.set(exchange.getResponse() instanceof ZeroCopyHttpOutputMessage)));

        assertThat(zeroCopy).isTrue();
    }

    private static Mono<String> arrivingAsItIsCancelled() {
        return Mono.fromDirect(subscriber -> subscriber.onSubscribe(new Subscription() {
            @Override
            public void request(long count) {}

            @Override
            public void cancel() {
                subscriber.onNext("late");
                subscriber.onComplete();
            }
        }));
    }

    private static HttpResponse<String> get(boolean secured, int budgetMillis, WebHandler handler) {
        ReactiveWebApplicationContextRunner runner = new ReactiveWebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DeadlineAutoConfiguration.class,
                        DeadlineInboundAutoConfiguration.class,
                        DeadlineWebFluxAutoConfiguration.class))
                .withPropertyValues("deadline.server.default-budget=" + budgetMillis + "ms")
                .withBean(WebHttpHandlerBuilder.WEB_HANDLER_BEAN_NAME, WebHandler.class, () -> handler);
        AtomicReference<HttpResponse<String>> reply = new AtomicReference<>();
        (secured ? runner.withBean(WebFilterChainProxy.class, () -> new WebFilterChainProxy()) : runner)
                .run(context -> {
                    DisposableServer server = HttpServer.create()
                            .host("127.0.0.1")
                            .handle(new ReactorHttpHandlerAdapter(WebHttpHandlerBuilder.applicationContext(context)
                                    .build()))
                            .bindNow();
                    try {
                        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port()))
                                .build();
                        reply.set(HttpClient.newHttpClient()
                                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                                .get(20, TimeUnit.SECONDS));
                    } finally {
                        server.disposeNow();
                    }
                });
        return reply.get();
    }
}
