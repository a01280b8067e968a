package io.github.deadline.it.clients;

import static io.github.deadline.it.clients.Budgets.AMPLE;
import static io.github.deadline.it.clients.Budgets.MARGIN;
import static io.github.deadline.it.clients.Budgets.SHORT;
import static io.github.deadline.it.clients.Budgets.assertCut;
import static io.github.deadline.it.clients.Budgets.within;
import static io.github.deadline.it.clients.Callee.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.it.clients.Callee.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.client.RestClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** The waits and habits that only some transports have. */
@Execution(ExecutionMode.CONCURRENT)
class TransportsIT {

    static List<Client> withOneConnection() {
        var apache = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setMaxConnPerRoute(1)
                        .build());
        var jetty = new org.eclipse.jetty.client.HttpClient();
        jetty.setMaxConnectionsPerDestination(1);
        Supplier<HttpClient> reactor = () -> HttpClient.create(
                ConnectionProvider.builder("one").maxConnections(1).build());
        return List.of(
                reactiveApacheWithOneConnection(),
                client("Apache", new HttpComponentsClientHttpRequestFactory(apache.build())),
                client("Jetty", new JettyClientHttpRequestFactory(jetty)),
                client("Reactor", new ReactorClientHttpRequestFactory(reactor.get())),
                Client.of("Reactor", PLAIN, Matrix.webClient(new ReactorClientHttpConnector(reactor.get()))));
    }

    static List<Client> plain() {
        return Matrix.all().stream().filter(client -> client.callee() == PLAIN).toList();
    }

    static List<ClientHttpRequestFactory> factories() {
        return List.of(
                new JdkClientHttpRequestFactory(),
                new HttpComponentsClientHttpRequestFactory(),
                new JettyClientHttpRequestFactory(),
                new ReactorClientHttpRequestFactory(),
                new SimpleClientHttpRequestFactory());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("withOneConnection")
    void theWaitForAPooledConnectionIsCutAndLosesNone(Client client) {
        CompletableFuture<String> release = new CompletableFuture<>();
        Endpoint busy = PLAIN.that((request, response) ->
                response.sendString(Mono.fromFuture(release).publishOn(Callee.eventLoop(request))));
        Endpoint quick = PLAIN.that(Callee.answers());
        CompletableFuture<String> holder = inBackground(() -> client.get(busy.uri()));
        await().until(() -> !busy.visits().isEmpty());

        assertCut(() -> client.get(quick.uri()));

        release.complete("done");
        assertThat(holder).succeedsWithin(MARGIN).isEqualTo("done");
        assertThat(within(AMPLE, () -> client.get(quick.uri()))).isEqualTo("done");
        assertThat(quick.visits()).hasSize(1);
    }

    @Test
    void theHeaderLeavesOutTheWaitForAConnection() {
        for (Client client : withOneConnection()) {
            // Spring hands these their headers before that wait.
            if (client.is("RestClient, Reactor") || client.is("WebClient, Apache")) {
                continue;
            }
            Endpoint busy = PLAIN.that(Callee.answersAfter(Duration.ofSeconds(2)));
            Endpoint next = PLAIN.that(Callee.answers());
            CompletableFuture<String> holder = inBackground(() -> client.get(busy.uri()));
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> !busy.visits().isEmpty());

            within(AMPLE, () -> client.get(next.uri()));

            assertThat(holder).succeedsWithin(MARGIN);
            assertThat(next.lastVisit().budgetMillis()).as("%s", client).isLessThan(AMPLE.toMillis() - 500);
        }
    }

    /** A listener whose queue is full leaves further connections unanswered. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("plain")
    void connectingIsCut(Client client) throws IOException {
        List<SocketChannel> queued = new ArrayList<>();
        try (ServerSocket full = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 4; i++) {
                SocketChannel channel = SocketChannel.open();
                queued.add(channel);
                channel.configureBlocking(false);
                channel.connect(full.getLocalSocketAddress());
            }

            assertCut(() -> client.get(URI.create("http://127.0.0.1:" + full.getLocalPort())));
        } finally {
            for (SocketChannel channel : queued) {
                channel.close();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("factories")
    void closingAResponseDoesNotDrainItPastTheDeadline(ClientHttpRequestFactory factory) {
        RestClient client = warm(factory);
        Endpoint callee = PLAIN.that(Callee.drips());

        var reply =
                within(SHORT, () -> client.get().uri(callee.uri()).retrieve().toBodilessEntity());

        assertThat(reply.getStatusCode().value()).isEqualTo(200);
        assertThat(callee.lastVisit().closed()).succeedsWithin(MARGIN);
    }

    @ParameterizedTest
    @MethodSource("factories")
    void aBufferedBodyOfKnownLengthIsCutToo(ClientHttpRequestFactory factory) {
        RestClient client = warm(new BufferingClientHttpRequestFactory(factory));
        Endpoint callee = PLAIN.that(
                (request, response) -> Callee.drips().apply(request, response.header("Content-Length", "10000000")));

        assertCut(() -> client.get().uri(callee.uri()).retrieve().body(String.class));

        assertThat(callee.lastVisit().closed()).succeedsWithin(MARGIN);
    }

    /** An interrupt does more on a virtual thread: it closes the socket in use. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("plain")
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadIsCutInTheSameWay(Client client) {
        try (SimpleAsyncTaskExecutor virtual = new SimpleAsyncTaskExecutor()) {
            virtual.setVirtualThreads(true);

            assertThat(virtual.submitCompletable(() -> {
                        assertCut(() -> client.get(PLAIN.that(Callee.stalls()).uri()));
                        assertCut(() ->
                                client.get(PLAIN.that(Callee.stallsInTheBody()).uri()));
                        return client.get(PLAIN.that(Callee.answers()).uri());
                    }))
                    .succeedsWithin(AMPLE)
                    .isEqualTo("done");
        }
    }

    @Test
    void theApplicationsTighterTimeoutStays() {
        SimpleClientHttpRequestFactory factory = new SimpleClientHttpRequestFactory();
        factory.setReadTimeout(Duration.ofMillis(200));
        Client client = client("HttpURLConnection", factory);

        for (Callee.Behaviour silence : List.of(Callee.stalls(), Callee.stallsInTheBody())) {
            assertThatThrownBy(() ->
                            within(AMPLE, () -> client.get(PLAIN.that(silence).uri())))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class)
                    .matches(failure -> !Deadlines.isExceeded(failure));
        }
    }

    @Test
    void apachesSleepBeforeItsOwnRetryIsCut() {
        RestClient client = warm(new HttpComponentsClientHttpRequestFactory());
        Endpoint callee = PLAIN.that((request, response) ->
                response.status(503).header("Retry-After", "60").send());

        assertCut(() -> client.get().uri(callee.uri()).retrieve().body(String.class));

        assertThat(callee.visits()).hasSize(1);
    }

    static List<Callee.Behaviour> silences() {
        return List.of(Callee.stalls(), Callee.stallsInTheBody());
    }

    @ParameterizedTest
    @MethodSource("silences")
    void apachesReactiveClientGivesUpAConnectionThatItReused(Callee.Behaviour silence) {
        Client client = reactiveApacheWithOneConnection();
        Endpoint quick = PLAIN.that(Callee.answers());
        Endpoint silent = PLAIN.that(silence);
        within(AMPLE, () -> client.get(quick.uri()));
        within(AMPLE, () -> client.get(quick.uri()));
        assertThat(quick.visits()).noneMatch(visit -> visit.closed().isDone());

        assertCut(() -> client.get(silent.uri()));

        assertThat(silent.lastVisit().closed()).succeedsWithin(MARGIN);
        assertThat(within(MARGIN, () -> client.get(quick.uri()))).isEqualTo("done");
    }

    @Test
    void aConnectorKeepsItsSettings() {
        JdkClientHttpConnector connector = new JdkClientHttpConnector();
        connector.setReadTimeout(Duration.ofMillis(200));
        Client client = Client.of("JDK", PLAIN, Matrix.webClient(connector));

        assertThatThrownBy(() -> within(
                        AMPLE, () -> client.get(PLAIN.that(Callee.stalls()).uri())))
                .hasCauseInstanceOf(HttpTimeoutException.class);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("plain")
    void aWaitForHeadersGoesOnOnceItsRequestIsAnswered(Client client) {
        Endpoint slow = PLAIN.that(Callee.answersAfter(SHORT.plusMillis(300)));
        Budget budget = budgetOfARequest();
        CompletableFuture<String> leftBehind = inBackground(budget, () -> client.get(slow.uri()));
        await().pollInterval(Duration.ofMillis(5)).until(() -> !slow.visits().isEmpty());

        budget.request().finish();

        assertThat(leftBehind).succeedsWithin(MARGIN).isEqualTo("done");
    }

    @Test
    void httpUrlConnectionIsCutOnAnotherThreadThanTheRequests() {
        Client client = Client.of("HttpURLConnection", PLAIN, warm(new SimpleClientHttpRequestFactory()));
        Endpoint callee = PLAIN.that(Callee.stalls());

        assertThat(inBackground(budgetOfARequest(), () -> client.get(callee.uri())))
                .failsWithin(SHORT.plus(MARGIN))
                .withThrowableThat()
                .matches(Deadlines::isExceeded);

        assertThat(callee.lastVisit().closed()).succeedsWithin(MARGIN);
    }

    private static Budget budgetOfARequest() {
        BudgetRuntime runtime = Matrix.APP.getBean(BudgetRuntime.class);
        RequestState request =
                new RequestState(runtime, Origin.BACKGROUND, runtime.clock().nanoTime());
        return Budget.ofRequest(request, SHORT.toNanos(), Nanos.UNLIMITED);
    }

    private static Client reactiveApacheWithOneConnection() {
        var apache = HttpAsyncClients.custom()
                .setConnectionManager(PoolingAsyncClientConnectionManagerBuilder.create()
                        .setMaxConnPerRoute(1)
                        .build());
        return Client.of("Apache", PLAIN, Matrix.webClient(new HttpComponentsClientHttpConnector(apache.build())));
    }

    private static Client client(String transport, ClientHttpRequestFactory factory) {
        return Client.of(transport, PLAIN, Matrix.restClient(factory));
    }

    private static RestClient warm(ClientHttpRequestFactory factory) {
        RestClient client = Matrix.restClient(factory);
        client.get().uri(PLAIN.that(Callee.answers()).uri()).retrieve().body(String.class);
        return client;
    }

    private static <T> CompletableFuture<T> inBackground(Budget budget, Supplier<T> call) {
        return inBackground(() -> {
            try (DeadlineScope scope = ThreadScope.open(budget)) {
                return call.get();
            }
        });
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, task -> new Thread(task).start());
    }
}
