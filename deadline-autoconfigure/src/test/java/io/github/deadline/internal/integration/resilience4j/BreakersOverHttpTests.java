package io.github.deadline.internal.integration.resilience4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.testing.RunningApp;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** A service on a real server and clock, which is also its own dependency. */
@SpringBootTest(
        classes = BreakersOverHttpTests.Shop.class,
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "deadline.server.default-budget=10s",
            "deadline.dependencies.stock.hosts=127.0.0.1",
            "deadline.dependencies.stock.breaker.window=4",
            "deadline.dependencies.stock.breaker.open-for=1m"
        })
class BreakersOverHttpTests {

    @LocalServerPort
    private int port;

    @Autowired
    private CircuitBreakerRegistry breakers;

    /** A call whose deadline finds it in a class initialiser is not cut. The breakers must not see this success. */
    @BeforeEach
    void warmUp(@Autowired RestClient.Builder clients) {
        try (DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1))) {
            clients.build()
                    .get()
                    .uri("http://localhost:{port}/stock?millis=1", port)
                    .retrieve()
                    .body(String.class);
        }
    }

    @Test
    void callersWithAShortHeaderOpenNoBreakerForAPatientOne() throws Exception {
        for (int call = 0; call < 12; call++) {
            assertThat(order(1_000, "200")).isEqualTo(504);
        }
        for (int call = 0; call < 4; call++) {
            assertThat(order(10, "9000")).isEqualTo(200);
        }
        for (int call = 0; call < 12; call++) {
            assertThat(order(1_000, "200")).isEqualTo(504);
        }

        assertThat(order(400, "9000")).isEqualTo(200);
        assertThat(breakers.circuitBreaker("stock").getState()).isEqualTo(CircuitBreaker.State.CLOSED);
    }

    private int order(int millis, String budget) throws Exception {
        URI uri = URI.create("http://127.0.0.1:%d/order?port=%d&millis=%d".formatted(port, port, millis));
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("Deadline-Remaining-Ms", budget)
                .build();
        return RunningApp.CLIENT
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @RestController
    @EnableAutoConfiguration
    static class Shop {

        private final RestClient client;
        private final CircuitBreaker breaker;

        Shop(RestClient.Builder builder, CircuitBreakerRegistry breakers) {
            this.client = builder.build();
            this.breaker = breakers.circuitBreaker(
                    "stock", CircuitBreakerConfig.custom().slidingWindowSize(4).build());
        }

        @GetMapping("/order")
        String order(@RequestParam("port") int port, @RequestParam("millis") int millis) {
            return breaker.executeSupplier(() -> client.get()
                    .uri("http://127.0.0.1:{port}/stock?millis={millis}", port, millis)
                    .retrieve()
                    .body(String.class));
        }

        @GetMapping("/stock")
        String stock(@RequestParam("millis") int millis) throws InterruptedException {
            Thread.sleep(millis);
            return "plenty";
        }
    }
}
