package io.github.deadline.internal.policy.inbound;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Nginx;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.policy.inbound.Handlers.Pending;
import io.github.deadline.testing.RunningApp;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.json.Jackson2ObjectMapperBuilder;

/** What callers see, the same on both web stacks. Each stack adds {@code /download} and {@code /socket}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WebStackContract {

    static final String BUDGET = "Deadline-Remaining-Ms";

    final RunningApp app;

    WebStackContract(WebApplicationType stack, Class<?>... ownBeans) {
        List<Class<?>> beans = new ArrayList<>(List.of(ownBeans));
        beans.addAll(List.of(
                Handlers.Common.class,
                Handlers.Unhandled.class,
                Handlers.OwnCatchAll.class,
                Handlers.Advised.class,
                Handlers.CatchAll.class,
                Handlers.ExpiryAdvice.class));
        app = new RunningApp(
                stack,
                beans,
                "deadline.server.headers.request-start=true",
                "deadline.server.headers.clock-skew=0",
                "deadline.server.routes[0].pattern=/poll",
                "deadline.server.routes[0].exempt=true",
                "deadline.server.routes[1].pattern=/reports",
                "deadline.server.routes[1].budget=30s",
                "deadline.server.routes[1].min-budget=500ms",
                "deadline.server.routes[2].pattern=/checkout",
                "deadline.server.routes[2].protected=true");
    }

    @AfterEach
    void noAlarmOutlivesItsRequest() {
        await().pollDelay(Duration.ZERO).until(() -> app.clock().pendingAlarms() == 0);
    }

    @AfterAll
    void stop() {
        app.close();
    }

    @Test
    void theHandlerRunsUnderTheBudgetOfItsCallerOrItsRoute() throws Exception {
        assertThat(app.send("GET /remaining").body()).isEqualTo("none");
        assertThat(app.send("GET /remaining", BUDGET, "900", BUDGET, "300", BUDGET, "x")
                        .body())
                .isEqualTo("300");
        assertThat(app.send("GET /remaining", "GRPC-TIMEOUT", "2S").body()).isEqualTo("2000");
        assertThat(app.send("GET /reports").body()).isEqualTo("30000");
        assertThat(app.send("GET /poll", BUDGET, "0").body()).isEqualTo("none");
        assertThat(app.send("GET /actuator/health", BUDGET, "0").statusCode()).isEqualTo(200);
        assertThat(app.send("GET /actuators", BUDGET, "0").statusCode()).isEqualTo(504);
    }

    @Test
    void eachRequestFinishesOnceUnderItsHandlersPattern() throws Exception {
        app.send("PUT /orders/17");
        app.send("DELETE /nowhere/17");
        app.send("POST /futile-failure");
        app.send("PATCH /reports", BUDGET, "1");

        await().untilAsserted(() -> assertThat(app.finished())
                .containsOnlyOnce("PUT /orders/{id} 200", "PATCH /reports 503", "POST /futile-failure 500")
                .anyMatch(line -> line.endsWith(" 404"))
                .noneMatch(line -> line.contains("17")));
    }

    @Test
    void aRequestWithNoChanceIsTurnedAwayOnArrival() throws Exception {
        assertExpired(app.send("POST /checkout", BUDGET, "0"), 504, "arrival", "none");

        HttpResponse<String> refused = app.send("POST /reports", BUDGET, "499");
        assertExpired(refused, 503, "arrival", "none");
        assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow())
                .isBetween(1L, 3L);
    }

    @Test
    void theReplyIsAProblemThatShowsNothingOfTheFailureAndKeepsCorsHeaders() throws Exception {
        HttpResponse<String> reply =
                app.send("GET /cut", BUDGET, "250", "Origin", "https://shop.example", "Accept", "text/plain");

        ObjectMapper json = Jackson2ObjectMapperBuilder.json().build();
        ProblemDetail problem = json.readValue(reply.body(), ProblemDetail.class);
        assertThat(problem.getStatus()).isEqualTo(504);
        assertThat(problem.getProperties())
                .containsEntry("phase", "sql")
                .containsEntry("budgetMs", 250)
                .containsEntry("effects", "none");
        assertThat(reply.body()).doesNotContain("secret", "db.internal");
        assertThat(reply.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
    }

    @ParameterizedTest
    @CsvSource({
        "GET /cut, 504, sql, none",
        "POST /cut, 504, sql, none",
        "GET /thrown, 504, sql, none",
        "GET /own-catch-all, 504, sql, none",
        "GET /thrown-by-callee, 504, http, none",
        "GET /refused, 503, pool, none",
        "POST /refused, 504, pool, none",
        "POST /callee, 504, http, none"
    })
    void anExpiryIsAnsweredAheadOfCatchAllHandlers(String line, int status, String phase, String effects)
            throws Exception {
        HttpResponse<String> reply = app.send(line, BUDGET, "250");

        assertExpired(reply, status, phase, effects);
        assertThat(reply.body()).doesNotContain("\"budgetMs\":0");
    }

    @Test
    void anExpiryThatTheHandlerRecoveredFromIsNotBlamedForALaterFailure() throws Exception {
        assertThat(app.send("GET /thrown-after-fallback", BUDGET, "250").body()).isEqualTo("caught");
        assertThat(app.send("GET /thrown-after-fallback").body()).isEqualTo("caught");
    }

    @Test
    void aDatabasesEndOfStreamIsNotTakenForTheCallers() throws Exception {
        assertThat(app.send("POST /lost-commit", BUDGET, "250").statusCode()).isEqualTo(500);
    }

    @Test
    void withNoDeadlineOnlyTheServicesOwnExpiryIsMapped() throws Exception {
        assertThat(app.send("GET /callee").body()).isEqualTo("caught");
        assertExpired(app.send("GET /cut"), 504, "sql", "none");
        assertExpired(app.send("POST /cut"), 504, "sql", "none-seen");
    }

    @Test
    void aHandlerForTheDeadlineExceptionWins() throws Exception {
        HttpResponse<String> wrapped = app.send("GET /advised", BUDGET, "250");
        CompletableFuture<HttpResponse<String>> waiting = app.start("GET /advised/wait", BUDGET, "250");
        await().until(() -> app.clock().pendingAlarms() == 1);
        app.clock().advanceMillis(250);

        assertThat(wrapped.statusCode()).isEqualTo(418);
        assertThat(wrapped.body()).isEqualTo("own sql");
        assertThat(waiting.get().body()).isEqualTo("own handler");
    }

    @Test
    void aSafeRequestsWaitEndsAtTheDeadlineAndItsWorkStaysExpired() throws Exception {
        CompletableFuture<HttpResponse<String>> reply = app.start("GET /wait", BUDGET, "250");
        Pending request = armed();

        app.clock().advanceMillis(250);

        assertExpired(reply.get(), 504, "handler", "none");
        assertThat(Handlers.remaining(request.budget())).isEqualTo("0");
    }

    @Test
    void anUnsafeRequestIsAwaitedHoweverLongItTakes() throws Exception {
        CompletableFuture<HttpResponse<String>> late = app.start("POST /wait", BUDGET, "250");
        Pending request = pending();
        app.clock().advance(Duration.ofMinutes(10));
        request.answer().tryEmitNext("late");

        assertThat(late.get().body()).isEqualTo("late");
        assertThat(late.get().headers().allValues("Deadline-Effects")).isEmpty();
    }

    @Test
    void aCallerThatSentABudgetHearsThatAnUnsafeRequestWroteNothing() throws Exception {
        assertThat(effects(app.send("POST /remaining", BUDGET, "250"))).containsExactly("none");
        assertThat(effects(app.send("POST /remaining"))).isEmpty();
        assertThat(effects(app.send("GET /remaining", BUDGET, "250"))).isEmpty();
        assertThat(effects(app.send("POST /write", BUDGET, "250"))).isEmpty();
        assertThat(effects(app.send("POST /write-and-relay", BUDGET, "250"))).containsExactly("possible");
    }

    @Test
    void aRequestThatIsToldToFinishHasNoDeadline() throws Exception {
        assertThat(app.send("POST /reports", "Deadline-Finish", " True", BUDGET, "0")
                        .body())
                .isEqualTo("none");
        assertThat(app.send("POST /reports", "Deadline-Finish", "false").body()).isEqualTo("30000");
        assertThat(app.send("POST /reports", "Deadline-Finish", "true", "X-Forwarded-For", "203.0.113.7")
                        .body())
                .isEqualTo("30000");
    }

    @Test
    void anErrorDuringCleanUpDoesNotHideTheExpiry() throws Exception {
        assertExpired(app.send("GET /failed-clean-up", BUDGET, "10"), 504, "sql", "none");
        assertExpired(app.send("GET /unhandled-clean-up", BUDGET, "10"), 504, "sql", "none");
    }

    private static List<String> effects(HttpResponse<String> reply) {
        return reply.headers().allValues("Deadline-Effects");
    }

    @Test
    void aProtectedRouteIsLeftToFinish() throws Exception {
        CompletableFuture<HttpResponse<String>> reply = app.start("POST /checkout", BUDGET, "250");
        Pending request = pending();

        app.clock().advance(Duration.ofMinutes(1));
        request.budget().check(Phase.SQL);
        request.answer().tryEmitNext("paid");

        assertThat(reply.get().body()).isEqualTo("paid");
    }

    @ParameterizedTest
    @CsvSource({"/futile/502, 502, true", "/futile-failure, 500, true", "/futile/409, 409, false", "/callee, 500, false"
    })
    void onlyA5xxOfAMarkedRequestForbidsARetry(String path, int status, boolean forbidden) throws Exception {
        HttpResponse<String> reply = app.send("GET " + path);

        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.headers().allValues("Deadline-Retry")).isEqualTo(forbidden ? List.of("no") : List.of());
    }

    @Test
    void anEventStreamOutlivesTheBudgetEvenBeforeItsFirstEvent() throws Exception {
        CompletableFuture<HttpResponse<String>> reply = app.start("GET /events", BUDGET, "250");
        Pending stream = pending();
        await().until(() -> Handlers.remaining(stream.budget()).equals("none"));

        app.clock().advance(Duration.ofMinutes(1));
        stream.answer().tryEmitNext("first");
        stream.answer().tryEmitComplete();

        assertThat(reply.get().body()).isEqualTo("data:first\n\n");
    }

    @Test
    void aDownloadOutlivesTheBudget() throws Exception {
        CompletableFuture<HttpResponse<InputStream>> reply = startStream("/download");
        Pending download = pending();
        download.answer().tryEmitNext("one,");
        InputStream body = reply.get().body();

        app.clock().advance(Duration.ofMinutes(1));
        download.budget().check(Phase.SQL);
        download.answer().tryEmitNext("two");
        download.answer().tryEmitComplete();

        assertThat(body).hasContent("one,two");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/download", "/events"})
    void anExpiryBreaksABegunResponseOffAndAddsNothingToIt(String path) throws Exception {
        CompletableFuture<HttpResponse<InputStream>> reply = startStream(path);
        Pending stream = pending();
        stream.answer().tryEmitNext("one");
        InputStream body = reply.get().body();
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        String sent = path.equals("/events") ? "data:one\n\n" : "one";
        assertThat(body.readNBytes(sent.length())).asString().isEqualTo(sent);

        stream.answer().tryEmitError(Expiries.expired(Phase.HTTP, Duration.ofSeconds(1), "", null));

        assertThatIOException().isThrownBy(() -> body.transferTo(received));
        assertThat(received.toString()).isEmpty();
    }

    @Test
    void aWebSocketOutlivesTheBudget() throws Exception {
        CompletableFuture<String> echo = new CompletableFuture<>();
        WebSocket.Listener listener = new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
                echo.complete(text.toString());
                return null;
            }
        };
        WebSocket socket = RunningApp.CLIENT
                .newWebSocketBuilder()
                .header(BUDGET, "250")
                .buildAsync(URI.create("ws://127.0.0.1:" + app.port() + "/socket"), listener)
                .get();

        app.clock().advance(Duration.ofMinutes(1));
        socket.sendText("remaining: ", true).get();

        assertThat(echo.get()).isEqualTo("remaining: none");
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").get();
    }

    @Test
    void theTimeSinceNginxTookTheRequestIsCharged(@TempDir Path folder) throws Exception {
        try (TcpProxy slowLink = TcpProxy.to(app.port());
                Nginx nginx = new Nginx(folder, """
                        proxy_pass http://127.0.0.1:%d;
                        proxy_set_header X-Request-Start "t=${msec}";
                        proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                        """.formatted(slowLink.port()))) {
            slowLink.delayNewConnections(Duration.ofMillis(300));
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + nginx.port() + "/remaining"));

            long start = System.currentTimeMillis();
            HttpResponse<String> ample = RunningApp.CLIENT.send(
                    request.setHeader(BUDGET, "60000").build(), HttpResponse.BodyHandlers.ofString());
            long took = System.currentTimeMillis() - start;
            HttpResponse<String> spent = RunningApp.CLIENT.send(
                    request.setHeader(BUDGET, "250").build(), HttpResponse.BodyHandlers.ofString());

            assertThat(60_000 - Long.parseLong(ample.body())).isBetween(290L, took + 10);
            assertExpired(spent, 504, "arrival", "none");
        }
    }

    static void assertExpired(HttpResponse<String> reply, int status, String phase, String effects) {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(reply.headers().allValues("Content-Type")).containsExactly("application/problem+json");
        assertThat(reply.headers().allValues("Deadline-Exceeded")).containsExactly(phase);
        assertThat(reply.headers().allValues("Deadline-Effects")).containsExactly(effects);
        assertThat(reply.body()).contains("\"effects\":\"" + effects + "\"");
    }

    Pending pending() throws InterruptedException {
        return app.bean(Handlers.Common.class).pending.poll(60, SECONDS);
    }

    Pending armed() throws InterruptedException {
        Pending request = pending();
        await().until(() -> app.clock().pendingAlarms() == 1);
        return request;
    }

    private CompletableFuture<HttpResponse<InputStream>> startStream(String path) {
        return RunningApp.CLIENT.sendAsync(
                app.request("GET " + path, BUDGET, "250"), HttpResponse.BodyHandlers.ofInputStream());
    }
}
