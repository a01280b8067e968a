package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;

/** Runs against both gateways, whose routes come from configuration alone. */
class GatewayIT extends CloudTest {

    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "grpc-timeout", "30S",
            "connect-timeout-ms", "30000",
            "X-YaTaxi-Client-TimeoutMs", "30000",
            "Expect-Within", "30",
            "Expect-Within-Enforced", "true",
            "x-envoy-expected-rq-timeout-ms", "1",
            "X-Request-Start", "t=1000000000.000",
            "X-Deadline", Instant.now().plus(Duration.ofHours(1)).toString());

    @BeforeEach
    void warmUp() throws Exception {
        assertThat(get("/direct/" + Backend.path("ok"), BUDGET, AMPLE).body()).isEqualTo("fine");
    }

    @Test
    void aCallersHeadersAreReplacedByWhatRemains() throws Exception {
        String path = Backend.path("ok");
        get("/direct/" + path, withOtherFormats(BUDGET, AMPLE, "X-Other", "kept"));

        assertThat(onlyCall(path).budgetMillis()).isBetween(10_000L, 19_995L);
        assertThat(onlyCall(path).headers())
                .containsEntry("X-Other", "kept")
                .doesNotContainKeys(OTHER_FORMATS.keySet().toArray(String[]::new));
    }

    @Test
    void anUntrustedCallersHeadersAreRemovedThoughThereIsNoDeadline() throws Exception {
        String path = Backend.path("ok");
        get(
                "/direct/" + path,
                withOtherFormats(
                        "X-Forwarded-For",
                        "203.0.113.9",
                        BUDGET,
                        "1",
                        "Deadline-Enforce",
                        "false",
                        "Deadline-Attempt",
                        "2"));

        assertThat(onlyCall(path).headers())
                .doesNotContainKeys(BUDGET, "Deadline-Enforce", "Deadline-Attempt")
                .doesNotContainKeys(OTHER_FORMATS.keySet().toArray(String[]::new));
    }

    @Test
    void aRouteMaySetAStatusThatHasNoName() throws Exception {
        assertThat(get("/restated/" + Backend.path("ok"), BUDGET, AMPLE).statusCode())
                .isEqualTo(432);
    }

    @Test
    void aMalformedHeaderIsNotPassedOn() throws Exception {
        String path = Backend.path("ok");

        assertThat(get("/direct/" + path, BUDGET, "soon").statusCode()).isEqualTo(200);
        assertThat(onlyCall(path).headers()).doesNotContainKey(BUDGET);
    }

    @Test
    void aBalancedRouteTakesTheSettingsOfItsService() throws Exception {
        String path = Backend.path("ok");
        get("/rationed/" + path, BUDGET, AMPLE);

        assertThat(onlyCall(path).budgetMillis()).isBetween(2_500L, 5_000L);
    }

    @Test
    void aStalledServiceIsCutAtTheDeadline(@Autowired ExpiredRoutes expired) throws Exception {
        String path = Backend.path("stall");
        HttpResponse<String> reply = get("/direct/" + path, BUDGET, SHORT);

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Exceeded")).isPresent();
        assertThat(expired.names).contains("GET /direct/**");
        assertClosed(path);
    }

    @Test
    void aProxiedWriteIsAwaitedOnceSent() throws Exception {
        String path = Backend.path("slow");
        HttpResponse<String> reply =
                send(request("/direct/" + path, BUDGET, SHORT).POST(HttpRequest.BodyPublishers.ofString("order")));

        assertThat(reply.statusCode()).isEqualTo(200);
        assertThat(reply.body()).isEqualTo("late");
        assertThat(onlyCall(path).body()).isEqualTo("order");
    }

    @Test
    void aCallersWordThatWorkMustFinishIsPassedOnOnlyIfItIsTrusted() throws Exception {
        String trusted = Backend.path("ok");
        String outsider = Backend.path("ok");

        send(request("/direct/" + trusted, "Deadline-Finish", "true"));
        send(request("/direct/" + outsider, "Deadline-Finish", "true", "X-Forwarded-For", "203.0.113.7"));

        assertThat(onlyCall(trusted).headers()).containsEntry("Deadline-Finish", "true");
        assertThat(onlyCall(outsider).headers()).doesNotContainKey("Deadline-Finish");
    }

    @Test
    void aBodyThatNeverBeginsIsCutToo() throws Exception {
        String path = Backend.path("nobody");
        HttpResponse<String> reply = get("/direct/" + path, BUDGET, SHORT);

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.body()).startsWith("{").endsWith("}");
        assertClosed(path);
    }

    @Test
    void aServicesOwnExpiryReachesTheCallerAsItIs() throws Exception {
        HttpResponse<String> reply = get("/direct/" + Backend.path("expired"), BUDGET, AMPLE);

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().allValues("Deadline-Exceeded")).containsExactly("sql");
        assertThat(reply.body()).isEqualTo("late");
    }

    @Test
    void anEventStreamOutlivesTheBudgetEvenBeforeItsFirstEvent() throws Exception {
        assertThat(get("/direct/" + Backend.path("events"), BUDGET, SHORT).body())
                .isEqualTo("data:late\n\n");
    }

    @Test
    void aDownloadOutlivesTheBudget() throws Exception {
        assertThat(get("/direct/" + Backend.path("download"), BUDGET, SHORT).body())
                .hasSize(Backend.DOWNLOAD_BYTES);
    }

    @Test
    void aStreamingServiceOnlyOwesItsHeadersInTime() throws Exception {
        get("/media/" + Backend.path("ok"));

        assertThat(get("/media/" + Backend.path("quiet"), BUDGET, SHORT).body()).isEqualTo("late");
    }

    @Test
    void aWebSocketOutlivesTheBudgetAndLosesTheCallersHeaders(@Value("${websockets}") boolean proxied) {
        assumeTrue(proxied, "This gateway does not proxy WebSockets");
        assertThat(firstMessage(Backend.path("socket"), AMPLE)).succeedsWithin(Duration.ofSeconds(20));
        String path = Backend.path("socket");

        assertThat(firstMessage(path, SHORT))
                .succeedsWithin(Duration.ofSeconds(20))
                .isEqualTo("late");
        assertThat(onlyCall(path).headers()).doesNotContainKeys(BUDGET, "grpc-timeout");
    }

    @Test
    void aRouteRetriesAndTellsTheServiceSo() throws Exception {
        String path = Backend.path("flaky");

        assertThat(get("/retried/" + path, BUDGET, AMPLE).statusCode()).isEqualTo(200);
        assertThat(Backend.calls(path))
                .extracting(call -> call.headers().get("Deadline-Attempt"))
                .containsExactly(null, "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"final", "expired"})
    void aRouteDoesNotRetryWhenTheServiceSaysNo(String behaviour) throws Exception {
        String path = Backend.path(behaviour);

        assertThat(get("/retried/" + path, BUDGET, AMPLE).statusCode())
                .isEqualTo(behaviour.equals("final") ? 500 : 504);
        assertThat(Backend.calls(path)).hasSize(1);
    }

    @Test
    void aRouteDoesNotRetryARetry() throws Exception {
        String path = Backend.path("broken");

        assertThat(get("/retried/" + path, BUDGET, AMPLE, "Deadline-Attempt", "2")
                        .statusCode())
                .isEqualTo(500);
        assertThat(Backend.calls(path)).hasSize(1);
    }

    @Test
    void withNoDeadlineARouteRetriesAsConfigured() throws Exception {
        String path = Backend.path("final");
        get("/retried/" + path);

        assertThat(Backend.calls(path)).hasSizeGreaterThan(1);
    }

    private CompletableFuture<String> firstMessage(String path, String budget) {
        CompletableFuture<String> message = new CompletableFuture<>();
        WebSocket.Listener listener = new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
                message.complete(text.toString());
                return socket.sendClose(WebSocket.NORMAL_CLOSURE, "");
            }
        };
        return CALLER.newWebSocketBuilder()
                .header(BUDGET, budget)
                .header("grpc-timeout", "30S")
                .buildAsync(URI.create("ws://127.0.0.1:" + port + "/socket/" + path), listener)
                .thenCompose(open -> message);
    }

    private static String[] withOtherFormats(String... headers) {
        Stream<String> others =
                OTHER_FORMATS.entrySet().stream().flatMap(header -> Stream.of(header.getKey(), header.getValue()));
        return Stream.concat(Stream.of(headers), others).toArray(String[]::new);
    }
}
