package io.github.deadline.it.entrance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.deadline.internal.policy.inbound.QueueStamps;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "server.tomcat.threads.max=2",
            "server.tomcat.threads.min-spare=2",
            "server.tomcat.mbeanregistry.enabled=true",
            "management.endpoints.web.exposure.include=entrance",
            "management.endpoint.entrance.access=unrestricted",
            "deadline.idempotency.routes[0].pattern=/orders"
        })
class EntranceIT {

    private static final boolean VIRTUAL = Boolean.getBoolean("spring.threads.virtual.enabled");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Value("${local.server.port}")
    int port;

    @Autowired
    Shop shop;

    @Test
    void aRequestThatExpiredInTomcatsQueueIsDroppedAndThreadMetersStayTrue(@Autowired MeterRegistry meters)
            throws Exception {
        assumeFalse(VIRTUAL, "Virtual threads have no queue to fill");
        var held = CompletableFuture.allOf(post("/held", ""), post("/held", ""));
        await().until(() -> shop.door.getQueueLength() == 2);
        assertThat(meters.get("tomcat.threads.config.max").gauge().value()).isEqualTo(2);
        assertThat(meters.get("tomcat.threads.busy").gauge().value()).isEqualTo(2);

        var queued = post("/thread", "", "Deadline-Remaining-Ms", "100");
        Thread.sleep(1000);
        shop.door.release(2);
        held.join();
        assertThat(queued.join().headers().firstValue("Deadline-Exceeded")).hasValue("arrival");
    }

    @Test
    void requestsAreStampedOnTheKindOfThreadThatWasConfigured() {
        // The first on its connection, so it cannot follow another request within one task.
        assertThat(post("/thread", "").join().body()).isEqualTo("stamped=true virtual=" + VIRTUAL);
    }

    @Test
    void theLimitIsSetAndLiftedThroughActuator() {
        assertThat(post("/actuator/entrance", "{\"maxConcurrent\":1}").join().body())
                .contains("\"limit\":1");
        var held = post("/held", "");
        await().until(shop.door::hasQueuedThreads);
        assertThat(post("/thread", "").join().statusCode()).isEqualTo(503);
        http.sendAsync(request("/actuator/entrance").DELETE().build(), BodyHandlers.discarding())
                .join();
        assertThat(post("/thread", "").join().statusCode()).isEqualTo(200);
        shop.door.release();
        held.join();
    }

    @Test
    void aKeyedOrderRunsOnce() {
        var first = post("/orders", "{\"seat\":1}", "Idempotency-Key", "one").join();
        var second = post("/orders", "{\"seat\":1}", "Idempotency-Key", "one").join();
        assertThat(second.body()).isEqualTo(first.body()).isEqualTo("{\"order\":1}");
        assertThat(second.headers().firstValue("Content-Type")).hasValue("application/json");
        assertThat(post("/orders", "{\"seat\":2}", "Idempotency-Key", "one").join())
                .returns(422, HttpResponse::statusCode);
    }

    private CompletableFuture<HttpResponse<String>> post(String path, String json, String... header) {
        HttpRequest.Builder request = request(path).POST(BodyPublishers.ofString(json));
        return http.sendAsync(
                (header.length == 0 ? request : request.headers(header)).build(), BodyHandlers.ofString());
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Content-Type", "application/json");
    }

    @SpringBootConfiguration
    @EnableAutoConfiguration
    @RestController
    static class Shop {

        final Semaphore door = new Semaphore(0);
        private final AtomicInteger orders = new AtomicInteger();

        @PostMapping("/held")
        void held() throws InterruptedException {
            door.acquire();
        }

        @PostMapping("/thread")
        String thread() {
            return "stamped=" + (QueueStamps.current() != null) + " virtual="
                    + Thread.currentThread().toString().startsWith("VirtualThread");
        }

        @PostMapping("/orders")
        Map<String, Integer> order(@RequestBody Map<String, Integer> order) {
            return Map.of("order", orders.incrementAndGet());
        }
    }
}
