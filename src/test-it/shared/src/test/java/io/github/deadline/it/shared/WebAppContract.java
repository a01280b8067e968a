package io.github.deadline.it.shared;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.context.TestPropertySource;

/**
 * What a web app gets from the starter on either stack. The app calls a URL at {@code /call?url=}, and never answers
 * a POST to {@code /limited}, which has the time limiter {@code patient}.
 */
@TestPropertySource(
        properties = {
            "management.endpoints.web.exposure.include=deadline,metrics,poolwait,retryamplification",
            "resilience4j.timelimiter.instances.patient.timeout-duration=10m"
        })
public abstract class WebAppContract {

    private static final String REMAINING = "Deadline-Remaining-Ms";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @LocalServerPort
    private int port;

    private Callee callee;

    /** A first call loads so many classes that it could use up a short budget. */
    @BeforeEach
    void warmUp() throws IOException {
        callee = new Callee();
        var reply = callThrough();
        callee.nextCall().answer();
        assertThat(reply.join().body()).isEqualTo("ok");
    }

    @AfterEach
    void closeCallee() throws IOException {
        callee.close();
    }

    @Test
    void forwardsWhatRemainsOfTheBudget() throws IOException {
        var reply = callThrough(REMAINING, "60000");
        Callee.Call call = callee.nextCall();
        call.answer();

        assertThat(Long.parseLong(call.headers().get(REMAINING))).isBetween(40_000L, 59_995L);
        assertThat(reply.join().body()).isEqualTo("ok");
    }

    @Test
    void forwardsNothingWithoutADeadline() throws IOException {
        var reply = callThrough();
        Callee.Call call = callee.nextCall();
        call.answer();

        assertThat(call.headers()).doesNotContainKey(REMAINING);
        assertThat(reply.join().body()).isEqualTo("ok");
    }

    @Test
    void hangsUpOnAStalledCalleeAndAnswers504() throws IOException {
        var reply = callThrough(REMAINING, "600");

        assertThat(callee.nextCall().isAbandoned()).isTrue();
        assertExpired(reply.join(), "http");
    }

    @Test
    void turnsAwayARequestThatExpiredOnTheWay() {
        assertExpired(callThrough(REMAINING, "0").join(), "arrival");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "300"})
    void browserGetsBootsErrorPageWithOurHeaders(String budget) {
        var reply = send("GET", "/limited", REMAINING, budget, "Accept", "text/html", "Origin", "https://shop.example")
                .join();

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.body()).contains("Whitelabel Error Page");
        assertThat(reply.headers().firstValue("Deadline-Exceeded")).isPresent();
        assertThat(reply.headers().firstValue("Access-Control-Allow-Origin")).isEmpty();
    }

    @Test
    void timeLimiterEndsWithTheBudget() {
        var reply = send("GET", "/limited", REMAINING, "500").join();

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Exceeded")).hasValue("time-limiter");
    }

    @Test
    void actuatorReportsCallsAndExpiries() {
        callThrough(REMAINING, "0").join();

        List<Number> calls = actuator("retryamplification", "$.dependencies.*.calls");
        assertThat(calls).anyMatch(count -> count.longValue() > 0);
        assertThat(this.<String>actuator("deadline", "$.mode")).isEqualToIgnoringCase("enforce");
        assertThat(this.<List<String>>actuator("metrics", "$.names")).anyMatch(name -> name.startsWith("deadline."));
    }

    protected final HttpResponse<String> getWithin(long budgetMillis, String path) {
        return send("GET", path, REMAINING, Long.toString(budgetMillis)).join();
    }

    protected final <T> T actuator(String endpoint, String jsonPath) {
        return JsonPath.read(send("GET", "/actuator/" + endpoint).join().body(), jsonPath);
    }

    /** The phases that a reply may name when the budget ran out in {@code phase}. */
    protected List<String> namesFor(String phase) {
        return List.of(phase);
    }

    protected final void assertExpired(HttpResponse<String> reply, String phase) {
        assertThat(reply.statusCode()).isEqualTo(504);
        String named = reply.headers().firstValue("Deadline-Exceeded").orElseThrow();
        assertThat(named).isIn(namesFor(phase));
        assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(JsonPath.<String>read(reply.body(), "$.phase")).isEqualTo(named);
        assertThat(JsonPath.<String>read(reply.body(), "$.effects")).isEqualTo("none");
    }

    private CompletableFuture<HttpResponse<String>> callThrough(String... headers) {
        return send("GET", "/call?url=" + callee.url(), headers);
    }

    private CompletableFuture<HttpResponse<String>> send(String method, String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.noBody());
        if (headers.length > 0) {
            request.headers(headers);
        }
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
