package io.github.deadline.internal.integration.idempotency;

import static io.github.deadline.internal.integration.idempotency.OrdersApp.send;
import static io.github.deadline.internal.integration.idempotency.OrdersApp.start;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** One instance behind Spring Security, with a pool of one connection that does not auto-commit. */
class KeyedRequestTests {

    private static final TestDatabase DATABASE = TestDatabase.create(Engine.H2);

    private static ConfigurableApplicationContext app;
    private static OrdersApp orders;

    private final String key = UUID.randomUUID().toString();

    @BeforeAll
    static void startApp() {
        app = OrdersApp.on(DATABASE)
                .sources(Guards.class)
                .run(
                        "--test.security=true",
                        "--spring.datasource.hikari.maximum-pool-size=1",
                        "--spring.datasource.hikari.auto-commit=false",
                        "--server.compression.enabled=true",
                        "--deadline.idempotency.caller-headers=X-Tenant",
                        "--deadline.idempotency.max-request-size=1KB",
                        "--deadline.idempotency.documentation=https://example.com/keys");
        orders = app.getBean(OrdersApp.class);
        send(OrdersApp.post(app, "/orders", "warm-up", "ticket"));
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    @BeforeEach
    void resetCount() {
        orders.runs.set(0);
    }

    @Test
    void replaysStatusHeadersAndBodyButNoCookie() {
        var first = send(post("/orders", "café"));
        var second = send(post("/orders", "café"));

        assertThat(first.headers().firstValue("Set-Cookie")).hasValue("basket=1");
        assertThat(first.headers().firstValue("Idempotent-Replayed")).isEmpty();
        assertReplay(first, second, 201);
        assertThat(second.body()).isEqualTo("café 1");
        assertThat(second.headers().allValues("X-Seats")).containsExactly("a", "b");
        assertThat(second.headers().allValues("X-Frame-Options")).hasSize(1);
        assertThat(second.headers().firstValue("Set-Cookie")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"/empty,204", "/redirect,302"})
    void replaysAnAnswerThatIsOnlyHeaders(String path, int status) {
        assertReplay(send(post(path, "")), send(post(path, "")), status);
    }

    @ParameterizedTest
    @CsvSource({"gone,410", "denied,403", "bug,500"})
    void replaysAFailureWithTheStatusThatTheFirstCallerGot(String how, int status) {
        var first = send(as("ann", post("/fail/" + how, "")));
        var second = send(as("ann", post("/fail/" + how, "")));
        assertThat(first.statusCode()).isEqualTo(status);
        assertThat(second.statusCode()).isEqualTo(status);
        assertThat(second.headers().firstValue("Deadline-Retry").isPresent()).isEqualTo(status == 500);
        assertThat(orders.runs).hasValue(1);
    }

    @Test
    void replaysAnAsynchronousAnswer() throws Exception {
        var first = start(post("/later", ""));
        var answer = orders.held.take();
        assertProblem(send(post("/later", "")), 409, "in-flight");
        answer.complete("done");
        assertReplay(first.join(), send(post("/later", "")), 200);
    }

    @Test
    void replaysAnAnswerWrittenThroughTheServletApi() {
        var first = send(post("/raw", ""));
        assertThat(first.body()).startsWith("caf").endsWith(" 1");
        assertReplay(first, send(post("/raw", "")), 200);
    }

    @Test
    void aRepeatInFlightGets409AndAnotherPayload422() throws Exception {
        var first = start(post("/held", "a"));
        var answer = orders.held.take();
        var repeat = send(post("/held", "a"));
        assertProblem(repeat, 409, "in-flight");
        assertThat(repeat.headers().firstValue("Retry-After")).isPresent();
        assertProblem(send(post("/held", "b")), 422, "payload-differs");
        answer.complete("done");
        first.join();
        assertProblem(send(post("/held?seat=2", "a")), 422, "payload-differs");
    }

    @Test
    void aKeyIsNeededOnlyWhereRequired() {
        assertProblem(send(OrdersApp.post(app, "/required", null, "a")), 400, "key-missing");
        send(OrdersApp.post(app, "/orders", null, "a"));
        send(OrdersApp.post(app, "/orders", null, "a"));
        assertThat(orders.runs).hasValue(2);
    }

    @Test
    void theDraftsQuotedKeyAndTheBareOneAreTheSame() {
        var quoted = post("/orders", "a").setHeader("Idempotency-Key", "\"" + key + "\";v=1");
        assertReplay(send(post("/orders", "a")), send(quoted), 201);
        assertThat(KeyHeader.parse(" \"a\\\"b\\\\,\" ")).isEqualTo("a\"b\\,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\"\"", "\"open", "a, b", "\"a\", \"b\"", "\"a\\x\""})
    void aMalformedKeyGets400(String header) {
        assertProblem(send(OrdersApp.post(app, "/orders", header, "a")), 400, "key-invalid");
    }

    @Test
    void twoKeysAnOverlongKeyAndAnOverlongBodyAreTurnedAway() {
        assertProblem(send(post("/orders", "a").header("Idempotency-Key", "other")), 400, "key-invalid");
        assertProblem(send(OrdersApp.post(app, "/orders", "\"" + "k".repeat(7000) + "\"", "a")), 400, "key-invalid");
        assertProblem(send(post("/orders", "a".repeat(1025))), 413, "payload-too-large");
        assertThat(orders.runs).hasValue(0);
    }

    @Test
    void aKeyBelongsToOneCallerAndOneRoute() {
        send(as("ann", post("/orders", "a")));
        send(as("bob", post("/orders", "a")));
        send(as("ann", post("/required", "a")));
        send(as("ann", post("/orders", "a")).header("X-Tenant", "other"));
        send(post("/orders", "a"));
        assertProblem(send(post("/orders", "a").header("Authorization", "Key 1")), 409, "caller-differs");
        assertProblem(send(post("/orders", "a").header("Cookie", "JSESSIONID=1")), 409, "caller-differs");
        assertThat(orders.runs).hasValue(5);
        assertThat(send(as("bob", post("/orders", "a"))).body()).isEqualTo("a 2");
    }

    @Test
    void principalsWithNoNameAreToldApartByTheirCredentials() {
        // A token with no subject, as some issuers give to machine clients.
        assertThat(Stream.of("Bearer one", "Bearer two").map(token -> {
                    MockHttpServletRequest request = new MockHttpServletRequest("POST", "/orders");
                    request.setUserPrincipal(() -> null);
                    request.addHeader("Authorization", token);
                    return new Caller(request, Set.of()).scope();
                }))
                .doesNotHaveDuplicates();
    }

    @Test
    void aReplayMustPassTheApplicationsOwnFilter() {
        send(post("/orders", "a"));
        assertThat(send(post("/orders", "a").header("X-Stop", "filter")).statusCode())
                .isEqualTo(401);
    }

    @Test
    void aRequestThatAnInterceptorTurnsAwayFreesItsKey() {
        assertThat(send(post("/orders", "a").header("X-Stop", "interceptor")).statusCode())
                .isEqualTo(429);
        assertThat(send(post("/orders", "a")).statusCode()).isEqualTo(201);
    }

    @Test
    void aFormReachesTheHandlerAsParametersAndAsBytes() {
        var form = post("/form?row=2", "seat=caf%C3%A9+1&bad=%zz")
                .setHeader("Content-Type", "application/x-www-form-urlencoded");
        var first = send(form);
        assertThat(first.body()).isEqualTo("1 café 1 2 seat=caf%C3%A9+1&bad=%zz");
        assertReplay(first, send(form), 200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"form-data", "mixed"})
    void anUploadIsKnownByItsPartsNotItsBoundary(String subtype) {
        var first = send(upload(subtype, "one", "scan"));
        assertThat(first.body()).isEqualTo("1 scan");
        assertReplay(first, send(upload(subtype, "two", "scan")), 200);
        assertProblem(send(upload(subtype, "one", "scam")), 422, "payload-differs");
    }

    @Test
    void theContainersCompressionIsNotStored() throws Exception {
        var first = start(post("/held", "").header("Accept-Encoding", "gzip"));
        orders.held.take().complete("x".repeat(50_000));
        assertThat(first.join().headers().firstValue("Content-Encoding")).hasValue("gzip");
        var second = send(post("/held", ""));
        assertThat(second.headers().firstValue("Content-Encoding")).isEmpty();
        assertThat(second.body()).isEqualTo("x".repeat(50_000));
    }

    @Test
    void anAnswerTooLargeToKeepIsSentOnceAndNotRunAgain() throws Exception {
        var first = start(post("/held", ""));
        orders.held.take().complete("x".repeat(300_000));
        assertThat(first.join().body()).hasSize(300_000);
        assertProblem(send(post("/held", "")), 409, "answer-not-kept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/held", "/later"})
    void keepsTheWholeAnswerForACallerThatHungUp(String path) throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), OrdersApp.port(app))) {
            String head = "POST " + path + " HTTP/1.1\r\nHost: h\r\nIdempotency-Key: " + key + "\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(US_ASCII));
            await().until(() -> !orders.held.isEmpty());
            socket.setSoLinger(true, 0);
        }
        orders.held.take().complete("x".repeat(200_000));
        await().atMost(30, SECONDS)
                .untilAsserted(
                        () -> assertThat(send(post(path, "")).body().length()).isEqualTo(200_000));
        assertThat(orders.runs).hasValue(1);
    }

    @Test
    void aRequestThatExpiresWaitingForTheTableLeavesItsKeyFreeAndIsReportedOnce() throws Exception {
        AtomicInteger expiries = app.getBean(Guards.class).expiries;
        expiries.set(0);
        try (Connection onlyOne = app.getBean(DataSource.class).getConnection()) {
            var expired = send(post("/orders", "a").header("Deadline-Remaining-Ms", "200"));
            assertThat(expired.body()).contains("\"phase\":\"arrival\"", "\"effects\":\"none\"");
        }
        assertThat(expiries).hasValue(1);
        assertThat(send(post("/orders", "a")).statusCode()).isEqualTo(201);
    }

    @Test
    void anAnswerDoesNotWaitForAFullPoolAndIsKept() throws Exception {
        var first = start(post("/held", ""));
        var answer = orders.held.take();
        try (Connection onlyOne = app.getBean(DataSource.class).getConnection()) {
            answer.complete("prompt");
            assertThat(first.get(3, SECONDS).body()).isEqualTo("prompt");
        }
        assertReplay(first.join(), send(post("/held", "")), 200);
    }

    @Test
    void whileTheTableIsAwayNothingNewRunsAndAFinishedAnswerIsStoredLater() throws Exception {
        var first = start(post("/held", ""));
        var answer = orders.held.take();
        DATABASE.execute("ALTER TABLE deadline_idempotency RENAME TO away");
        try {
            answer.complete("done");
            assertThat(first.join().body()).isEqualTo("done");
            assertProblem(send(post("/orders", "a")), 503, "store-unavailable");
        } finally {
            DATABASE.execute("ALTER TABLE away RENAME TO deadline_idempotency");
        }
        await().untilAsserted(() -> assertReplay(first.join(), send(post("/held", "")), 200));
    }

    private HttpRequest.Builder post(String path, String body) {
        return OrdersApp.post(app, path, key, body);
    }

    private HttpRequest.Builder upload(String subtype, String boundary, String content) {
        String body = "--%s\r\nContent-Disposition: form-data; name=\"file\"; filename=\"f\"\r\n\r\n%s\r\n--%1$s--\r\n";
        return post("/upload", body.formatted(boundary, content))
                .setHeader("Content-Type", "multipart/" + subtype + "; boundary=" + boundary);
    }

    private static HttpRequest.Builder as(String user, HttpRequest.Builder request) {
        // A new password each time, as a refreshed token would be: only the principal stays the same.
        String credentials = user + ":" + UUID.randomUUID();
        return request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes()));
    }

    private static void assertReplay(HttpResponse<String> first, HttpResponse<String> second, int status) {
        assertThat(first.statusCode()).isEqualTo(status);
        assertThat(second.statusCode()).isEqualTo(status);
        assertThat(second.body()).isEqualTo(first.body());
        for (String name : new String[] {"Content-Type", "Location", "Deadline-Exceeded"}) {
            assertThat(second.headers().allValues(name))
                    .isEqualTo(first.headers().allValues(name));
        }
        assertThat(second.headers().firstValue("Idempotent-Replayed")).hasValue("true");
        assertThat(orders.runs).hasValue(1);
    }

    private static void assertProblem(HttpResponse<String> reply, int status, String reason) {
        assertThat(reply.body()).contains("\"reason\":\"" + reason + "\"", "\"type\":\"https://example.com/keys\"");
        assertThat(reply.body()).contains("\"instance\":\"" + reply.uri().getRawPath() + "\"");
        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
    }

    static class Guards implements WebMvcConfigurer, Events {

        final AtomicInteger expiries = new AtomicInteger();

        @Override
        public void expired(RequestState request, DeadlineExceededException expiry) {
            expiries.incrementAndGet();
        }

        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            return http.csrf(csrf -> csrf.disable())
                    .httpBasic(Customizer.withDefaults())
                    .authenticationManager(login ->
                            UsernamePasswordAuthenticationToken.authenticated(login.getName(), null, List.of()))
                    .build();
        }

        @Bean
        Filter ownFilter() {
            return (request, response, chain) -> {
                if ("filter".equals(((HttpServletRequest) request).getHeader("X-Stop"))) {
                    ((HttpServletResponse) response).setStatus(401);
                } else {
                    chain.doFilter(request, response);
                }
            };
        }

        @Override
        public void addInterceptors(InterceptorRegistry registry) {
            registry.addInterceptor(new HandlerInterceptor() {
                @Override
                public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
                    boolean stop = "interceptor".equals(request.getHeader("X-Stop"));
                    if (stop) {
                        response.setStatus(429);
                    }
                    return !stop;
                }
            });
        }
    }
}
