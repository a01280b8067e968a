package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.testing.BlockingTransports;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.http.client.ClientHttpRequestFactorySettings;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.web.client.RestClient;

/** Writes that are retried over real HTTP. The callee honours keys as localhost, and not as 127.0.0.1. */
@SpringBootTest(
        classes = AnnotatedApp.class,
        properties = {
            "deadline.dependencies.default.retry-budget=5",
            "deadline.dependencies.default.read-only=/search/**, /graphql",
            "deadline.dependencies.localhost.retry.backoff=1ms",
            "deadline.dependencies.localhost.idempotency-keys=true"
        })
class RetriedWriteTests {

    private final Retry thrice = new BoundedRetry(Retry.of(
            "thrice", RetryConfig.custom().waitDuration(Duration.ofMillis(1)).build()));

    /** The key of each POST. */
    private final List<String> keys = new CopyOnWriteArrayList<>();

    /** The callee's next answers. After them it gives 201. */
    private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();

    private HttpServer callee;

    @Autowired
    private BudgetRuntime runtime;

    @Autowired
    private RestClient.Builder clients;

    @BeforeEach
    void startCallee() throws IOException {
        callee = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        callee.createContext("/", this::answer);
        callee.start();
    }

    @AfterEach
    void stopCallee() {
        callee.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "jetty", "reactor"})
    void aWriteKeepsItsKeyWhenThePageThatItRedirectsToIsBusy(String transport) {
        statuses.addAll(List.of(303, 429));

        assertThat(under(budget(), () -> post(client(transport), url("localhost", "/orders"))))
                .isEqualTo(201);
        assertOneKeyInTwoAttempts();
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 498})
    void anotherStacksExpiryKeepsTheKeyAndIsNotRetriedWithoutOne(int status) {
        RestClient client = client("jdk");
        statuses.add(status);
        under(budget(), () -> thrice.executeSupplier(() -> post(client, url("localhost", "/orders"))));
        assertOneKeyInTwoAttempts();

        keys.clear();
        statuses.add(status);
        Budget budget = budget();
        assertThat(catchThrowable(() ->
                        under(budget, () -> thrice.executeSupplier(() -> post(client, url("127.0.0.1", "/orders"))))))
                .hasMessageStartingWith(Integer.toString(status));
        assertThat(keys).hasSize(1);
        assertThat(budget.request().writes().arePossible()).isTrue();
    }

    @Test
    void aRejectionThatMayFollowARedirectIsRetriedButLeavesEffectsPossible() {
        statuses.addAll(List.of(303, 429, 429, 429));
        Budget budget = budget();
        catchThrowable(() ->
                under(budget, () -> thrice.executeSupplier(() -> post(client("jdk"), url("127.0.0.1", "/orders")))));

        assertThat(keys).hasSize(3);
        assertThat(budget.request().writes().arePossible()).isTrue();
    }

    @Test
    void aWriteIsNotRetriedWhenThePageThatItRedirectsToIsShed() {
        statuses.addAll(List.of(303, 503));
        Budget budget = budget();

        catchThrowable(() ->
                under(budget, () -> thrice.executeSupplier(() -> post(client("jdk"), url("127.0.0.1", "/orders")))));

        assertThat(keys).hasSize(1);
        assertThat(budget.request().writes().arePossible()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"false, [0-9a-f-]{36}", "true, \"[0-9a-f-]{36}\""})
    void aKeyIsQuotedForACalleeThatAsksForIt(boolean quoted, String form) {
        FakeCalls calls = new FakeCalls("orders.idempotency-keys=true", "orders.quote-keys=" + quoted);
        calls.send("POST orders", 201);

        assertThat(calls.header("Idempotency-Key").get(0)).matches(form);
    }

    @Test
    void theDraftsConflictIsAskedForAgainWithoutARetryAfter() {
        statuses.add(409);

        assertThat(under(budget(), () -> post(client("jdk"), url("localhost", "/orders"))))
                .isEqualTo(201);
        assertOneKeyInTwoAttempts();
    }

    @ParameterizedTest
    @ValueSource(strings = {"apache", "jetty", "simple", "jdk", "reactor"})
    void aWriteThatTimedOutConnectingFailsOver(String transport) throws IOException {
        RestClient client = client(transport);
        List<Socket> queued = new ArrayList<>();
        List<Throwable> failures = new ArrayList<>();
        thrice.getEventPublisher().onRetry(retry -> failures.add(retry.getLastThrowable()));
        try (ServerSocket deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            fillBacklog(deaf, queued);
            Iterator<String> hosts = List.of("http://127.0.0.1:" + deaf.getLocalPort(), url("127.0.0.1", "/orders"))
                    .iterator();

            assertThat(under(budget(), () -> thrice.executeSupplier(() -> post(client, hosts.next()))))
                    .isEqualTo(201);
            assertThat(failures.get(0).getMessage()).containsPattern("(?i)timed out|timeout");
            assertThat(keys).hasSize(1);
        } finally {
            for (Socket socket : queued) {
                socket.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/search/seats?row=1, false",
        "/graphql, false",
        "/graphql/admin, true",
        "/orders, true",
        "/search/%2e%2e/orders, true"
    })
    void onlyThePathsThatReadOnlyListsAreReads(String path, boolean writes) {
        Budget budget = budget();
        under(budget, () -> post(client("jdk"), url("localhost", path)));

        assertThat(budget.request().writes().arePossible()).isEqualTo(writes);
        assertThat(keys.get(0) != null).isEqualTo(writes);
    }

    /** Once its queue is full, a listener that accepts nothing leaves further connections unanswered. */
    private static void fillBacklog(ServerSocket listener, List<Socket> queued) throws IOException {
        while (queued.size() < 20) {
            Socket socket = new Socket();
            queued.add(socket);
            try {
                socket.connect(listener.getLocalSocketAddress(), 300);
            } catch (SocketTimeoutException full) {
                return;
            }
        }
        throw new AssertionError("The listener's backlog did not fill");
    }

    private void assertOneKeyInTwoAttempts() {
        assertThat(keys).hasSize(2).doesNotContainNull().containsOnly(keys.get(0));
    }

    private RestClient client(String transport) {
        var factory = BlockingTransports.named(transport);
        var settings = ClientHttpRequestFactorySettings.defaults().withConnectTimeout(Duration.ofSeconds(2));
        return clients.clone().requestFactory(factory.build(settings)).build();
    }

    private static int post(RestClient client, String url) {
        return client.post()
                .uri(URI.create(url))
                .body("ticket")
                .retrieve()
                .toBodilessEntity()
                .getStatusCode()
                .value();
    }

    private Budget budget() {
        return TestBudgets.post(runtime, 60_000);
    }

    private String url(String host, String path) {
        return "http://" + host + ":" + callee.getAddress().getPort() + path;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            if (exchange.getRequestMethod().equals("POST")) {
                keys.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
            }
            int status = statuses.isEmpty() ? 201 : statuses.remove();
            exchange.getResponseHeaders().add("Location", "/orders/1");
            if (status == 400) {
                exchange.getResponseHeaders().add("Deadline-Expired-Reason", "external");
            }
            if (status == 503) {
                exchange.getResponseHeaders().add("Deadline-Effects", "none");
                exchange.getResponseHeaders().add("Deadline-Method", exchange.getRequestMethod());
            }
            exchange.sendResponseHeaders(status, -1);
        }
    }
}
