package io.github.deadline.internal.integration.client;

import static io.github.deadline.testing.FakeCalls.under;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpServer;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.testing.BlockingTransports;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.entity.BufferedHttpEntity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** An import that reads a row, works on it past the deadline, and then reads the rest. */
@SpringBootTest(classes = OpenBodyTests.App.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
class OpenBodyTests {

    private static final long BUDGET_MILLIS = 10_000;

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);

    private HttpServer callee;

    @Autowired
    private RestClient.Builder clients;

    @BeforeEach
    void startCallee() throws IOException {
        callee = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        callee.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 3);
                exchange.getResponseBody().write("abc".getBytes(UTF_8));
            }
        });
        callee.start();
    }

    @AfterEach
    void stopCallee() {
        callee.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"apache", "jetty", "simple", "jdk", "reactor"})
    void aLateWriteBetweenReadsGetsTheRestOfTheBody(String transport) {
        String rows = importRows(transport, TestBudgets.get(runtime, BUDGET_MILLIS), () -> {
            passDeadline();
            Deadlines.declareEffect();
        });

        assertThat(rows).isEqualTo("abc");
    }

    @Test
    void unseenTimeBetweenReadsOfAnUnsafeRequestIsTakenForAWrite() {
        Budget post = TestBudgets.post(runtime, BUDGET_MILLIS);
        post.request().handler().threadArrives();
        post.request().handler().begin(true);

        assertThat(importRows("apache", post, this::passDeadline)).isEqualTo("abc");
        assertThat(post.request().hasChangedNothing()).isFalse();
        post.request().finish();
    }

    @ParameterizedTest
    @ValueSource(strings = {"apache", "jetty", "simple", "jdk", "reactor"})
    void aRequestThatOnlyReadsIsStoppedAtItsNextRead(String transport) {
        Budget get = TestBudgets.get(runtime, BUDGET_MILLIS);

        assertThat(catchThrowable(() -> importRows(transport, get, this::passDeadline)))
                .matches(Deadlines::isExceeded);
    }

    @Test
    void aBodyThatIsLeftOpenIsNoLongerWatchedOnceItsRequestIsGivenUp() {
        Budget get = TestBudgets.get(runtime, BUDGET_MILLIS);
        under(get, () -> client("apache").get().uri(url()).exchange((request, reply) -> "left open", false));
        passDeadline();

        get.request().abandon();
        clock.advance(Duration.ofSeconds(1));

        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void aRepeatableBodyCanBeReadTwice() {
        var buffering = HttpClients.custom().addResponseInterceptorLast((reply, entity, context) -> {
            ClassicHttpResponse classic = (ClassicHttpResponse) reply;
            classic.setEntity(new BufferedHttpEntity(classic.getEntity()));
        });
        RestClient client = clients.clone()
                .requestFactory(new HttpComponentsClientHttpRequestFactory(buffering.build()))
                .build();

        String twice = under(
                TestBudgets.get(runtime, BUDGET_MILLIS),
                () -> client.get()
                        .uri(url())
                        .exchange((request, reply) -> rest(reply.getBody()) + rest(reply.getBody())));

        assertThat(twice).isEqualTo("abcabc");
    }

    private String importRows(String transport, Budget budget, Runnable work) {
        return under(
                budget,
                () -> client(transport).get().uri(url()).exchange((request, reply) -> {
                    char first = (char) reply.getBody().read();
                    work.run();
                    return first + rest(reply.getBody());
                }));
    }

    private void passDeadline() {
        clock.advanceMillis(BUDGET_MILLIS + 1_000);
    }

    private static String rest(InputStream body) throws IOException {
        return new String(body.readAllBytes(), UTF_8);
    }

    private RestClient client(String transport) {
        var factory = BlockingTransports.named(transport);
        return clients.clone().requestFactory(factory.build()).build();
    }

    private String url() {
        return "http://127.0.0.1:" + callee.getAddress().getPort() + "/rows";
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class App {}
}
