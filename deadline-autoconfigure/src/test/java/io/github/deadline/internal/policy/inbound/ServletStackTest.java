package io.github.deadline.internal.policy.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.inbound.Handlers.Pending;
import io.github.deadline.testing.FakeClock;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.Endpoint;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.Session;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

class ServletStackTest extends WebStackContract {

    ServletStackTest() {
        super(WebApplicationType.SERVLET, Blocking.class, Functional.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/late", "/late-future"})
    void anAnswerThatTheHandlerCompletedLateIsSentAsItIs(String path) throws Exception {
        assertThat(app.send("GET " + path, BUDGET, "250").body()).isEqualTo("done");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/deferred", "/future"})
    void everyKindOfAsynchronousResultIsAwaitedUntilTheDeadline(String path) throws Exception {
        CompletableFuture<HttpResponse<String>> reply = app.start("GET " + path, BUDGET, "250");
        await().until(() -> app.clock().pendingAlarms() == 1);

        app.clock().advanceMillis(250);

        assertExpired(reply.get(), 504, "handler", "none");
    }

    @ParameterizedTest
    @CsvSource({"/functional/events, none", "/functional/stream, 250"})
    void aFunctionalRoutesStreamIsNotCutBeforeItsFirstBytes(String path, String remaining) throws Exception {
        CompletableFuture<HttpResponse<String>> reply = app.start("GET " + path, BUDGET, "250");
        Pending stream = pending();

        assertThat(app.clock().pendingAlarms()).isZero();
        assertThat(Handlers.remaining(stream.budget())).isEqualTo(remaining);
        app.clock().advance(Duration.ofMinutes(1));
        stream.answer().tryEmitNext("first");
        assertThat(reply.get().body()).contains("first");
    }

    @Test
    void aCallableKeepsItsRequestWithNoDeadlineToo() throws Exception {
        assertThat(app.send("GET /on-own-executor", "Deadline-Attempt", "2").body())
                .isEqualTo("attempt 2");
    }

    @Test
    void theReplyReplacesWhatTheHandlerHadBuffered() throws Exception {
        HttpResponse<String> reply = app.send("GET /half-written", BUDGET, "250");

        assertExpired(reply, 504, "sql", "none");
        assertThat(reply.body()).startsWith("{");
        assertThat(reply.headers().allValues("Set-Cookie")).containsExactly("a=1", "b=2");
        assertThat(reply.headers().map()).doesNotContainKey("Content-Disposition");
    }

    @Test
    void anExportThatClosesItsBodyAsTheExpiryPassesIsNotSentAsWhole() throws Exception {
        assertExpired(app.send("GET /export.csv", BUDGET, "250"), 504, "sql", "none");
        assertExpired(app.send("GET /export.zip", BUDGET, "250"), 504, "sql", "none");
    }

    @Test
    void theErrorPageIsNotAppendedToACommittedResponse() throws Exception {
        try (Socket socket = new Socket("127.0.0.1", app.port())) {
            socket.getOutputStream().write("GET /half-written?flush HTTP/1.1\r\nHost: shop\r\n\r\n".getBytes(UTF_8));

            assertThat(socket.getInputStream().readAllBytes()).asString().endsWith("\r\n\r\n4\r\nid,n\r\n");
        }
    }

    @Test
    void anErrorThatTheApplicationSendsForbidsARetryToo() throws Exception {
        HttpResponse<String> reply = app.send("GET /send-error");

        assertThat(reply.statusCode()).isEqualTo(502);
        assertThat(reply.headers().allValues("Deadline-Retry")).containsExactly("no");
    }

    @RestController
    static class Blocking {

        private final FakeClock clock;
        private final Handlers.Common common;

        Blocking(FakeClock clock, Handlers.Common common) {
            this.clock = clock;
            this.common = common;
        }

        @GetMapping("/on-own-executor")
        WebAsyncTask<String> onOwnExecutor() {
            return new WebAsyncTask<>(
                    null,
                    new SimpleAsyncTaskExecutor(),
                    () -> "attempt " + ThreadScope.current().request().attempt());
        }

        @GetMapping("/late")
        String late() {
            clock.advance(Duration.ofMinutes(1));
            return "done";
        }

        @GetMapping("/late-future")
        CompletableFuture<String> lateFuture() {
            return CompletableFuture.completedFuture(late());
        }

        @GetMapping("/deferred")
        DeferredResult<String> deferred() {
            return new DeferredResult<>();
        }

        @GetMapping("/future")
        CompletableFuture<String> future() {
            return new CompletableFuture<>();
        }

        @GetMapping("/half-written")
        void halfWritten(String flush, HttpServletResponse response) throws IOException {
            response.addHeader("Set-Cookie", "a=1");
            response.addHeader("Set-Cookie", "b=2");
            response.setHeader("Content-Disposition", "attachment");
            response.getWriter().write("id,n");
            if (flush != null) {
                response.flushBuffer();
            }
            throw Handlers.cutQuery(ThreadScope.current());
        }

        @GetMapping("/export.csv")
        void csv(HttpServletResponse response) throws IOException {
            try (PrintWriter rows = response.getWriter()) {
                rows.println("id,total");
                throw Handlers.cutQuery(ThreadScope.current());
            }
        }

        @GetMapping("/export.zip")
        void zip(HttpServletResponse response) throws IOException {
            try (ZipOutputStream files = new ZipOutputStream(response.getOutputStream())) {
                files.putNextEntry(new ZipEntry("orders.csv"));
                throw Handlers.cutQuery(ThreadScope.current());
            }
        }

        @GetMapping("/send-error")
        void sendError(HttpServletResponse response) throws IOException {
            ThreadScope.current().request().markRetryFutile();
            response.sendError(502);
        }

        @GetMapping("/download")
        StreamingResponseBody download() {
            return body -> {
                for (String part : common.events().toIterable()) {
                    body.write(part.getBytes(UTF_8));
                    body.flush();
                }
            };
        }

        @GetMapping("/socket")
        void socket(HttpServletRequest request, HttpServletResponse response) throws Exception {
            ServerEndpointConfig config =
                    ServerEndpointConfig.Builder.create(Echo.class, "/socket").build();
            config.getUserProperties().put("budget", ThreadScope.current());
            ServerContainer container =
                    (ServerContainer) request.getServletContext().getAttribute(ServerContainer.class.getName());
            container.upgradeHttpToWebSocket(request, response, config, Map.of());
        }
    }

    static class Functional {

        @Bean
        RouterFunction<ServerResponse> streams(Handlers.Common common) {
            return RouterFunctions.route()
                    .GET(
                            "/functional/events",
                            request ->
                                    ServerResponse.sse(events -> common.await().subscribe(text -> send(events, text))))
                    .GET(
                            "/functional/stream",
                            request -> ServerResponse.ok().stream(
                                    body -> common.await().subscribe(text -> send(body, text))))
                    .build();
        }

        private static void send(ServerResponse.StreamBuilder body, String text) {
            try {
                body.write(text).complete();
            } catch (IOException failure) {
                body.error(failure);
            }
        }

        private static void send(ServerResponse.SseBuilder events, String text) {
            try {
                events.send(text);
                events.complete();
            } catch (IOException failure) {
                events.error(failure);
            }
        }
    }

    public static final class Echo extends Endpoint {

        @Override
        public void onOpen(Session session, EndpointConfig config) {
            Budget budget = (Budget) config.getUserProperties().get("budget");
            session.addMessageHandler(
                    String.class, text -> session.getAsyncRemote().sendText(text + Handlers.remaining(budget)));
        }
    }
}
