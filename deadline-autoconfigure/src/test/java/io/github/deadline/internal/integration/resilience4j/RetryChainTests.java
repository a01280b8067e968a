package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.retry.annotation.Retry;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.core.io.InputStreamResource;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Retries over real HTTP. The leaf is a plain dependency as 127.0.0.1, and has a retry of its own as localhost. */
@SpringBootTest(
        classes = {AnnotatedApp.class, RetryChainTests.Layers.class},
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "deadline.dependencies.localhost.retry.backoff=1ms",
            "deadline.dependencies.localhost.retry-budget=5",
            "deadline.dependencies.localhost.idempotency-keys=true",
            "deadline.dependencies.localhost.max-concurrent=1"
        })
class RetryChainTests {

    private static final int HANG_UP = 0;

    private record Received(String attempt, String key, String tenant, String body) {}

    private final List<Received> received = new CopyOnWriteArrayList<>();

    /** The leaf's next answers. After them it gives 500. */
    private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();

    private HttpServer leaf;

    @LocalServerPort
    private int port;

    @Autowired
    private WebClient.Builder webClients;

    @Autowired
    private BudgetRuntime runtime;

    @BeforeEach
    void startLeaf() throws IOException {
        leaf = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        leaf.createContext("/", this::answer);
        leaf.start();
    }

    @AfterEach
    void stopLeaf() {
        leaf.stop(0);
    }

    @Test
    void threeLayersOfThreeAttemptsMake3CallsAndNot27() throws Exception {
        HttpResponse<Void> reply = callLayers("Deadline-Remaining-Ms", "60000");

        assertThat(received).extracting(Received::attempt).containsExactly(null, "2", "3");
        assertThat(reply.statusCode()).isEqualTo(502);
        assertThat(reply.headers().firstValue("Deadline-Retry")).contains("no");

        received.clear();
        assertThat(callLayers("No-Deadline", "true").headers().firstValue("Deadline-Retry"))
                .isEmpty();
        assertThat(received).hasSize(27);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "apache", "jetty", "reactor", "simple"})
    void aDependencysRetrySendsTheSameWriteAgain(String transport, @Autowired RestClient.Builder builder) {
        ClientHttpRequestFactoryBuilder<?> factory = switch (transport) {
            case "jdk" -> ClientHttpRequestFactoryBuilder.jdk();
            case "apache" -> ClientHttpRequestFactoryBuilder.httpComponents();
            case "jetty" -> ClientHttpRequestFactoryBuilder.jetty();
            case "reactor" -> ClientHttpRequestFactoryBuilder.reactor();
            default -> ClientHttpRequestFactoryBuilder.simple();
        };
        RestClient client = builder.requestFactory(factory.build()).build();
        statuses.addAll(List.of(500, 200));

        under(
                budget(),
                () -> client.post()
                        .uri(url("localhost"))
                        .header("Tenant", "a")
                        .body(Map.of("seat", 7))
                        .retrieve()
                        .toBodilessEntity());

        assertSentTwice();
    }

    @ParameterizedTest
    @ValueSource(ints = {500, HANG_UP})
    void soDoesWebClient(int first) {
        statuses.addAll(List.of(first, 200));

        subscribe(
                webClients
                        .build()
                        .post()
                        .uri(url("localhost"))
                        .header("Tenant", "a")
                        .bodyValue(Map.of("seat", 7))
                        .retrieve()
                        .toBodilessEntity(),
                budget());

        assertSentTwice();
    }

    @Test
    void aBrokenConnectionIsRetriedAndTheLastErrorIsTheCallers(@Autowired RestClient.Builder builder) {
        RestClient client =
                builder.requestFactory(new JdkClientHttpRequestFactory()).build();
        statuses.add(HANG_UP);

        assertThatThrownBy(() ->
                        client.post().uri(url("localhost")).body("x").retrieve().toBodilessEntity())
                .isInstanceOf(HttpServerErrorException.InternalServerError.class);
        assertThatThrownBy(webClients
                        .build()
                        .get()
                        .uri(url("localhost"))
                        .retrieve()
                        .toBodilessEntity()::block)
                .isInstanceOf(WebClientResponseException.InternalServerError.class);

        assertThat(received).hasSize(4);
    }

    @Test
    void aBodyThatCanBeReadOnceIsNotSentAgain(@Autowired RestClient.Builder builder) {
        RestClient client =
                builder.requestFactory(new JdkClientHttpRequestFactory()).build();
        InputStreamResource stream = new InputStreamResource(new ByteArrayInputStream(new byte[] {'a'}));
        AtomicReference<String> once = new AtomicReference<>("c");

        catchThrowable(() ->
                client.post().uri(url("localhost")).body(stream).retrieve().toBodilessEntity());
        for (var body : List.of(Flux.just("b"), Mono.fromSupplier(() -> once.getAndSet(null)))) {
            catchThrowable(webClients
                    .build()
                    .post()
                    .uri(url("localhost"))
                    .body(body, String.class)
                    .retrieve()
                    .toBodilessEntity()::block);
        }

        assertThat(received).extracting(Received::body).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(ints = {500, HANG_UP})
    void theRetryOperatorIsVetoedWithNoBudgetOnItsThread(int first, @Autowired RetryRegistry registry) {
        RetryOperator<ResponseEntity<Void>> retry = RetryOperator.of(registry.retry("thrice"));
        WebClient client = webClients.build();
        Budget budget = budget();
        statuses.add(first);

        catchThrowable(() -> subscribe(
                client.post()
                        .uri(url("127.0.0.1"))
                        .bodyValue("x")
                        .retrieve()
                        .toBodilessEntity()
                        .transformDeferred(retry),
                budget()));
        assertThat(received).hasSize(1);

        received.clear();
        catchThrowable(() -> subscribe(
                client.get().uri(url("127.0.0.1")).retrieve().toBodilessEntity().transformDeferred(retry), budget));
        assertThat(received).extracting(Received::attempt).containsExactly(null, "2", "3");
        assertThat(budget.request().isRetryFutile()).isTrue();
    }

    private void assertSentTwice() {
        String key = received.get(0).key();
        assertThat(key).isNotNull();
        assertThat(received)
                .containsExactly(
                        new Received(null, key, "a", "{\"seat\":7}"), new Received("2", key, "a", "{\"seat\":7}"));
    }

    private Budget budget() {
        return TestBudgets.post(runtime, 60_000);
    }

    private static void subscribe(Mono<?> call, Budget budget) {
        call.contextWrite(context -> ReactiveBudgets.with(context, budget)).block();
    }

    private String url(String host) {
        return "http://" + host + ":" + leaf.getAddress().getPort() + "/leaf";
    }

    private HttpResponse<Void> callLayers(String header, String value) throws Exception {
        URI uri = URI.create(
                "http://127.0.0.1:" + port + "/layer/3/" + leaf.getAddress().getPort());
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(uri).header(header, value).build(),
                        HttpResponse.BodyHandlers.discarding());
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            var headers = exchange.getRequestHeaders();
            received.add(new Received(
                    headers.getFirst("Deadline-Attempt"),
                    headers.getFirst("Idempotency-Key"),
                    headers.getFirst("Tenant"),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            int status = statuses.isEmpty() ? 500 : statuses.remove();
            if (status != HANG_UP) {
                exchange.sendResponseHeaders(status, -1);
            }
        }
    }

    /** Each layer is a request of its own to this same server. */
    @RestController
    static class Layers {

        private final RestClient client;

        Layers(RestClient.Builder builder) {
            this.client =
                    builder.requestFactory(new JdkClientHttpRequestFactory()).build();
        }

        @Retry(name = "thrice")
        @GetMapping("/layer/{depth}/{leaf}")
        public void layer(@PathVariable int depth, @PathVariable int leaf, HttpServletRequest request) {
            String next = depth == 1 ? leaf + "/leaf" : request.getLocalPort() + "/layer/" + (depth - 1) + "/" + leaf;
            client.get().uri("http://127.0.0.1:" + next).retrieve().toBodilessEntity();
        }

        @ExceptionHandler(RestClientException.class)
        public ResponseEntity<Void> failed() {
            return ResponseEntity.status(502).build();
        }
    }
}
