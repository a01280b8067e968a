package io.github.deadline.internal.policy.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.inbound.Handlers.Pending;
import io.github.deadline.testing.FakeClock;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.http.server.reactive.AbstractServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.config.BlockingExecutionConfigurer;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.server.WebSocketService;
import org.springframework.web.reactive.socket.server.support.HandshakeWebSocketService;
import org.springframework.web.reactive.socket.server.upgrade.ReactorNettyRequestUpgradeStrategy;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class WebFluxStackTest extends WebStackContract {

    WebFluxStackTest() {
        super(WebApplicationType.REACTIVE, Downloads.class, Mappings.class, GlobalAdvice.class);
    }

    @Test
    void theChainIsCancelledAtTheDeadline() throws Exception {
        CompletableFuture<HttpResponse<String>> reply = app.start("GET /wait", BUDGET, "250");
        Pending request = armed();

        app.clock().advanceMillis(250);

        assertThat(reply.get().statusCode()).isEqualTo(504);
        assertThat(request.answer().currentSubscriberCount()).isZero();
    }

    @Test
    void aResponseThatBeginsWhileTheCutIsOnItsWayGoesOn() throws Exception {
        CompletableFuture<HttpResponse<String>> reply = app.start("GET /download", BUDGET, "250");
        Pending download = armed();
        CompletableFuture<Runnable> cut = new CompletableFuture<>();
        Schedulers.onScheduleHook("held", task -> () -> cut.complete(task));
        try {
            app.clock().advanceMillis(250);
        } finally {
            Schedulers.resetOnScheduleHook("held");
        }

        download.answer().tryEmitNext("early");
        await().until(() -> Handlers.remaining(download.budget()).equals("none"));
        cut.get().run();
        download.answer().tryEmitNext(" late");
        download.answer().tryEmitComplete();

        assertThat(reply.get().body()).isEqualTo("early late");
    }

    @Test
    void anExpiryThatABlockingMethodThrowsPassesTheCatchAllInDebugModeToo() throws Exception {
        Hooks.onOperatorDebug();
        try {
            assertExpired(app.send("GET /thrown-by-callee", BUDGET, "250"), 504, "http", "none");
        } finally {
            Hooks.resetOnOperatorDebug();
        }
    }

    @Test
    void workLeftBehindByACallerWhoHungUpIsExpired() throws Exception {
        Pending request = hangUpOn("GET /wait");

        await().until(() -> app.finished().contains("GET /wait 499"));
        assertThat(Handlers.remaining(request.budget())).isEqualTo("0");
    }

    @Test
    void aRequestThatHasWrittenFinishesAfterItsCallerHungUp() throws Exception {
        Pending request = hangUpOn("PUT /checkout");
        await().until(request.budget().request()::isAbandoned);
        app.clock().advance(Duration.ofSeconds(30));

        assertThat(request.answer().currentSubscriberCount()).isOne();
        request.answer().tryEmitNext("paid");
        await().until(() -> app.finished().contains("PUT /checkout 499"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"PUT /file", "PUT /form"})
    void aBodyThatWasDroppedAtAHangUpDoesNotPassForAnEmptyOne(String line) throws Exception {
        Pending request;
        try (Socket socket = new Socket("127.0.0.1", app.port())) {
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\nHost: shop\r\ngrpc-timeout: 9S\r\nContent-Length: 4\r\n"
                                    + "Content-Type: application/x-www-form-urlencoded\r\n\r\ntext")
                            .getBytes(UTF_8));
            request = pending();
        }
        await().until(request.budget().request()::isAbandoned);
        request.answer().tryEmitNext("allowed");

        await().until(() -> app.finished().contains(line + " 499"));
        assertThat(app.bean(Downloads.class).stored).isIn(null, "text");
    }

    @Test
    void aPostThatAFilterServesIsNotStoppedForBeingLate() throws Exception {
        assertThat(app.send("POST /webhook", BUDGET, "250").statusCode()).isEqualTo(200);
    }

    @Test
    void aRequestThatOutlivesItsCallerIsCancelledAfterAMinute() throws Exception {
        Pending request = hangUpOn("DELETE /checkout");
        await().until(() ->
                request.budget().request().isAbandoned() && app.clock().pendingAlarms() == 1);
        app.clock().advance(Duration.ofMinutes(1));

        await().until(() -> app.finished().contains("DELETE /checkout 499"));
        assertThat(request.answer().currentSubscriberCount()).isZero();
    }

    @Test
    void workThatFailsBecauseItsCallerHungUpLogsNoError() throws Exception {
        List<Throwable> dropped = new CopyOnWriteArrayList<>();
        Hooks.onErrorDropped(dropped::add);
        try {
            try (Socket socket = new Socket("127.0.0.1", app.port())) {
                socket.getOutputStream().write("GET /interrupted HTTP/1.1\r\nHost: shop\r\n\r\n".getBytes(UTF_8));
                pending();
            }
            // This gets the handler's thread once the handler's failure has gone all the way.
            Mono.just(true).publishOn(Schedulers.single()).block(Duration.ofMinutes(1));
        } finally {
            Hooks.resetOnErrorDropped();
        }

        assertThat(dropped).isEmpty();
    }

    @Test
    void aRequestEndsEvenIfReactorTakesItsFailureForFatal() {
        assertThat(app.start("POST /fatal", BUDGET, "250")).failsWithin(Duration.ofMinutes(1));

        assertThat(app.finished()).containsOnlyOnce("POST /fatal 500");
    }

    private Pending hangUpOn(String line) throws Exception {
        try (Socket socket = new Socket("127.0.0.1", app.port())) {
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\nHost: shop\r\ngrpc-timeout: 9S\r\n\r\n").getBytes(UTF_8));
            return line.endsWith("/checkout") ? pending() : armed();
        }
    }

    @Test
    void theReplyDropsTheHeadersOfTheAnswerThatItReplaces() throws Exception {
        HttpResponse<String> reply = app.send("GET /half-written", BUDGET, "250");

        assertExpired(reply, 504, "sql", "none");
        assertThat(reply.headers().map()).containsKey("X-Trace").doesNotContainKeys("ETag", "Expires");
    }

    @Test
    void functionalRoutesAreCoveredToo() throws Exception {
        assertExpired(app.send("GET /functional/7", BUDGET, "250"), 504, "sql", "none");
        await().until(() -> app.finished().contains("GET /functional/{id} 504"));
    }

    @RestController
    static class Downloads {

        private final Handlers.Common common;
        private volatile String stored;

        Downloads(Handlers.Common common) {
            this.common = common;
        }

        @GetMapping("/half-written")
        Mono<String> halfWritten(ServerHttpResponse response) {
            response.getHeaders().setETag("\"1\"");
            response.getHeaders().setExpires(0);
            response.getHeaders().set("X-Trace", "7");
            return common.cut();
        }

        @PutMapping("/file")
        Mono<Void> store(ServerHttpRequest request) {
            assertThat(request).isInstanceOf(AbstractServerHttpRequest.class);
            return common.await()
                    .thenMany(request.getBody())
                    .reduce("", (text, part) -> text + part.toString(UTF_8))
                    .doOnNext(text -> stored = text)
                    .then();
        }

        @PutMapping("/form")
        Mono<Void> submit(ServerWebExchange exchange) {
            return common.await()
                    .then(exchange.getFormData())
                    .doOnNext(form -> stored = String.join(",", form.keySet()))
                    .then();
        }

        @Bean
        WebFilter webhook(FakeClock clock) {
            return (exchange, chain) -> exchange.getRequest().getPath().value().equals("/webhook")
                    ? Handlers.budget()
                            .doOnNext(budget -> {
                                clock.advanceMillis(1_000);
                                budget.begin(StepRules.of(Phase.SQL)).end();
                            })
                            .then()
                    : chain.filter(exchange);
        }

        @GetMapping("/download")
        Flux<String> download() {
            return common.events();
        }
    }

    /** WebFlux offers it the failures of functional routes too. */
    @RestControllerAdvice
    static class GlobalAdvice {

        @ExceptionHandler
        String any(IllegalStateException failure) {
            return "caught";
        }
    }

    static class Mappings implements WebFluxConfigurer {

        /** Tomcat is on the classpath too, and would be preferred. */
        @Override
        public WebSocketService getWebSocketService() {
            return new HandshakeWebSocketService(new ReactorNettyRequestUpgradeStrategy());
        }

        @Override
        public void configureBlockingExecution(BlockingExecutionConfigurer blocking) {
            blocking.setExecutor(new SimpleAsyncTaskExecutor())
                    .setControllerMethodPredicate(
                            method -> method.getMethod().getName().equals("thrownByCallee"));
        }

        @Bean
        RouterFunction<ServerResponse> functional(Handlers.Common common) {
            return RouterFunctions.route()
                    .GET(
                            "/functional/{id}",
                            request -> Handlers.budget().flatMap(budget -> Mono.error(Handlers.cutQuery(budget))))
                    .GET(
                            "/interrupted",
                            request -> Mono.deferContextual(context -> Mono.fromCallable(() -> common.await()
                                                    .contextWrite(context)
                                                    .toFuture()
                                                    .get())
                                            .subscribeOn(Schedulers.single()))
                                    .flatMap(ServerResponse.ok()::bodyValue))
                    .POST("/fatal", request -> {
                        throw new NoClassDefFoundError("Missing");
                    })
                    .build();
        }

        @Bean
        SimpleUrlHandlerMapping sockets() {
            WebSocketHandler echo = session -> Handlers.budget()
                    .flatMap(budget -> session.send(session.receive()
                            .map(message ->
                                    session.textMessage(message.getPayloadAsText() + Handlers.remaining(budget)))));
            return new SimpleUrlHandlerMapping(Map.of("/socket", echo), -1);
        }
    }
}
