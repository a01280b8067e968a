package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication.Type;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Ordinary controllers on one web stack, in front of a third party that answers one call at a time. */
abstract class DependencyOverloadContract {

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final List<Map<String, String>> RECEIVED = new CopyOnWriteArrayList<>();
    private static ExecutorService worker;
    private static HttpServer thirdParty;
    private static ConfigurableApplicationContext app;

    static void start(String stack) throws IOException {
        worker = Executors.newSingleThreadExecutor();
        thirdParty = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
        thirdParty.setExecutor(worker);
        thirdParty.createContext("/", exchange -> {
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            exchange.getRequestHeaders().forEach((name, values) -> headers.put(name, values.get(0)));
            RECEIVED.add(headers);
            LockSupport.parkNanos(Duration.ofMillis(40).toNanos());
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        thirdParty.start();
        app = new SpringApplicationBuilder(App.class)
                .properties(
                        "spring.main.web-application-type=" + stack,
                        "server.port=0",
                        "callee=http://127.0.0.1:" + thirdParty.getAddress().getPort(),
                        "deadline.dependencies.venue.hosts=127.0.0.1",
                        "deadline.server.routes[0].pattern=/twice",
                        "deadline.server.routes[0].weight=3",
                        "logging.level.io.github.deadline=error",
                        "management.endpoints.web.exposure.include=deadline")
                .run();
        assertThat(send("GET", "/once", 60_000).join().statusCode()).isEqualTo(200);
    }

    @AfterAll
    static void stop() {
        app.close();
        thirdParty.stop(0);
        worker.shutdownNow();
    }

    @ParameterizedTest
    @CsvSource({"GET, /once", "POST, /write"})
    void aSurgeIsShedAndTheBottleneckIsNamed(String method, String path) {
        String route = method + " " + path;
        List<CompletableFuture<HttpResponse<String>>> replies = new ArrayList<>();

        await().pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .atMost(Duration.ofSeconds(40))
                .until(() -> replies.add(send(method, path, 1_500)) && refusedAtVenue(route) >= 5);

        assertThat(replies.stream().map(CompletableFuture::join).filter(reply -> reply.statusCode() == 503))
                .isNotEmpty()
                .allSatisfy(reply -> assertThat(reply.headers().firstValue("Deadline-Effects"))
                        .hasValue("none"));
        String report = send("GET", "/actuator/deadline", 60_000).join().body();
        assertThat(JsonPath.<List<Map<String, Integer>>>read(report, "$.bottlenecks[?(@.name == 'venue')].refused"))
                .singleElement()
                .satisfies(refused -> assertThat(refused).containsKey(route));
        await().atMost(Duration.ofSeconds(60))
                .until(() -> send("GET", "/once", 1_500).join().statusCode() == 200);
    }

    @Test
    void aCallCarriesItsRoutesWeightAndSaysThatItFollowsAServedOne() {
        assertThat(send("GET", "/twice", 60_000).join().statusCode()).isEqualTo(200);

        assertThat(RECEIVED)
                .filteredOn(headers -> "3".equals(headers.get("Deadline-Weight")))
                .extracting(headers -> headers.get("Deadline-Resumed"))
                .containsExactly(null, "true");
        RECEIVED.clear();
    }

    @Test
    void aCallersWeightAndProgressArePassedOn() {
        HttpRequest request = request("GET", "/once", 60_000)
                .header("Deadline-Weight", "7")
                .header("Deadline-Resumed", "true")
                .build();

        assertThat(CLIENT.sendAsync(request, BodyHandlers.ofString()).join().statusCode())
                .isEqualTo(200);

        assertThat(RECEIVED)
                .anyMatch(headers ->
                        "7".equals(headers.get("Deadline-Weight")) && "true".equals(headers.get("Deadline-Resumed")));
    }

    private static double refusedAtVenue(String route) {
        Counter refused = app.getBean(MeterRegistry.class)
                .find("deadline.bottleneck.refused")
                .tags("kind", "dependency", "resource", "venue", "route", route)
                .counter();
        return refused == null ? 0 : refused.count();
    }

    private static CompletableFuture<HttpResponse<String>> send(String method, String path, int budgetMillis) {
        return CLIENT.sendAsync(request(method, path, budgetMillis).build(), BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(String method, String path, int budgetMillis) {
        String port = app.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Deadline-Remaining-Ms", Integer.toString(budgetMillis));
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    @Import({Blocking.class, Reactive.class})
    static class App {

        @Bean
        @ConditionalOnWebApplication(type = Type.REACTIVE)
        NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }
    }

    @RestController
    @ConditionalOnWebApplication(type = Type.SERVLET)
    static class Blocking {

        private final RestClient venue;

        Blocking(RestClient.Builder builder, @Value("${callee}") String callee) {
            this.venue = builder.requestFactory(new JdkClientHttpRequestFactory(CLIENT))
                    .baseUrl(callee)
                    .build();
        }

        @GetMapping("/once")
        void once() {
            venue.get().retrieve().toBodilessEntity();
        }

        @GetMapping("/twice")
        void twice() {
            once();
            once();
        }

        @PostMapping("/write")
        void write() {
            venue.post().retrieve().toBodilessEntity();
        }
    }

    @RestController
    @ConditionalOnWebApplication(type = Type.REACTIVE)
    static class Reactive {

        private final WebClient venue;

        Reactive(WebClient.Builder builder, @Value("${callee}") String callee) {
            this.venue = builder.baseUrl(callee).build();
        }

        @GetMapping("/once")
        Mono<Void> once() {
            return venue.get().retrieve().toBodilessEntity().then();
        }

        @GetMapping("/twice")
        Mono<Void> twice() {
            return once().then(once());
        }

        @PostMapping("/write")
        Mono<Void> write() {
            return venue.post().retrieve().toBodilessEntity().then();
        }
    }
}
