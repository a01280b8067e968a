package io.github.deadline.internal.policy.entrance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

class EntranceOverHttpTests {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Nested
    class Servlet extends Stack {

        Servlet() {
            super(app().web(WebApplicationType.SERVLET));
        }
    }

    @Nested
    class WebFlux extends Stack {

        WebFlux() {
            super(app().sources(Netty.class).web(WebApplicationType.REACTIVE));
        }

        @Test
        void aCallerThatHangsUpFreesItsPlaceInsideOrInTheQueue() throws Exception {
            change("{\"maxWait\":\"1m\"}");
            var running = send("GET", "/held", "");
            shop.held.take();
            var waiter = send("GET", "/quick", "");
            await().until(() -> entrance.state().waiting() == 1);
            waiter.cancel(true);
            await().until(() -> entrance.state().waiting() == 0);
            running.cancel(true);
            await().untilAsserted(() -> assertThat(entrance.state().active()).isZero());
        }
    }

    @Test
    void theEndpointIsReadOnlyByDefault() {
        try (var context = app().web(WebApplicationType.SERVLET).run()) {
            assertThat(send(context, "GET", "/actuator/entrance", "").join().body())
                    .contains("\"limit\":1");
            for (String method : new String[] {"POST", "DELETE"}) {
                var reply = send(context, method, "/actuator/entrance", "{\"maxConcurrent\":9}");
                assertThat(reply.join().statusCode()).isEqualTo(405);
            }
        }
    }

    @Test
    void aLimitOfZeroStopsStartUp() {
        assertThatException()
                .isThrownBy(() -> app().web(WebApplicationType.NONE)
                        .run(
                                "--deadline.server.max-concurrent=0",
                                "--logging.level.org.springframework.boot.diagnostics=off"))
                .withStackTraceContaining("'max-concurrent' must be at least 1");
    }

    private static SpringApplicationBuilder app() {
        return new SpringApplicationBuilder(Shop.class)
                .properties(
                        "server.port=0",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=entrance,health",
                        "deadline.server.max-concurrent=1",
                        "deadline.server.routes[0].pattern=/exempt",
                        "deadline.server.routes[0].exempt=true",
                        "deadline.server.routes[1].pattern=/protected",
                        "deadline.server.routes[1].protected=true");
    }

    private static CompletableFuture<HttpResponse<String>> send(
            ConfigurableApplicationContext context, String method, String path, String json) {
        String port = context.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(json))
                .build();
        return HTTP.sendAsync(request, BodyHandlers.ofString());
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Stack {

        private final SpringApplicationBuilder app;
        private ConfigurableApplicationContext context;
        Entrance entrance;
        Shop shop;

        Stack(SpringApplicationBuilder app) {
            this.app = app;
        }

        @BeforeAll
        void start() {
            context = app.run(
                    "--management.endpoint.entrance.access=unrestricted",
                    "--management.endpoint.health.probes.enabled=true",
                    "--management.endpoint.health.probes.add-additional-paths=true",
                    "--management.endpoint.health.group.forBalancer.include=ping",
                    "--management.endpoint.health.group.forBalancer.additionalPath=server:healthz");
            entrance = context.getBean(Entrance.class);
            shop = context.getBean(Shop.class);
        }

        @AfterAll
        void stop() {
            context.close();
        }

        @BeforeEach
        void oneAtATime() {
            change("{\"maxConcurrent\":1,\"maxWait\":\"0ms\"}");
        }

        @AfterEach
        void everyPlaceIsFreed() {
            await().untilAsserted(() -> assertThat(entrance.state().active()).isZero());
        }

        @Test
        void refusesOverTheLimitButLetsExemptRoutesAndActuatorPass() throws Exception {
            send("GET", "/held", "");
            var held = shop.held.take();

            var refused = send("POST", "/protected", "").join();
            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().firstValue("Deadline-Exceeded")).hasValue("arrival");
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
            assertThat(refused.body()).contains("\"effects\":\"none\"");
            assertThat(send("GET", "/exempt", "").join().body()).isEqualTo("ok");
            assertThat(send("GET", "/actuator/entrance", "").join().body()).contains("\"active\":1");
            assertThat(List.of("/livez", "/readyz", "/healthz"))
                    .allSatisfy(probe ->
                            assertThat(send("GET", probe, "").join().body()).contains("UP"));
            held.complete("done");
        }

        @Test
        void aWaiterRunsWhenAFailingRequestFreesItsPlace() throws Exception {
            change("{\"maxWait\":\"1m\"}");
            var running = send("GET", "/held", "");
            var held = shop.held.take();
            var waiter = send("GET", "/quick", "");
            await().until(() -> entrance.state().waiting() == 1);
            held.completeExceptionally(new IllegalStateException("expected by the test"));
            assertThat(running.join().statusCode()).isEqualTo(500);
            assertThat(waiter.join().body()).isEqualTo("ok");
        }

        @Test
        void aWaiterIsRefusedAfterMaxWait() throws Exception {
            change("{\"maxWait\":\"50ms\"}");
            send("GET", "/held", "");
            var held = shop.held.take();
            assertThat(send("GET", "/quick", "").join().statusCode()).isEqualTo(503);
            held.complete("done");
        }

        @Test
        void theLimitCanBeRaisedAndLiftedWhileRunning() throws Exception {
            send("GET", "/held", "");
            var held = shop.held.take();
            assertThat(change("{\"maxConcurrent\":2}").body()).contains("\"limit\":2");
            assertThat(send("GET", "/quick", "").join().body()).isEqualTo("ok");
            change("{\"maxConcurrent\":1}");
            send("DELETE", "/actuator/entrance", "").join();
            assertThat(send("GET", "/quick", "").join().body()).isEqualTo("ok");
            held.complete("done");
        }

        @Test
        void aWrongChangeIsRejectedWhole() {
            assertThat(change("{\"maxConcurrent\":5,\"maxWait\":\"-1s\"}").statusCode())
                    .isEqualTo(400);
            assertThat(change("{\"max-concurrent\":5}").statusCode()).isEqualTo(400);
            assertThat(entrance.state().limit()).isOne();
        }

        HttpResponse<String> change(String json) {
            return send("POST", "/actuator/entrance", json).join();
        }

        CompletableFuture<HttpResponse<String>> send(String method, String path, String json) {
            return EntranceOverHttpTests.send(context, method, path, json);
        }
    }

    static class Netty {

        @Bean
        NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }
    }

    @EnableAutoConfiguration
    @RestController
    static class Shop {

        final BlockingQueue<CompletableFuture<String>> held = new LinkedBlockingQueue<>();

        @RequestMapping("/held")
        CompletableFuture<String> held() {
            CompletableFuture<String> answer = new CompletableFuture<>();
            held.add(answer);
            return answer;
        }

        @RequestMapping({"/quick", "/exempt", "/protected"})
        String quick() {
            return "ok";
        }
    }
}
