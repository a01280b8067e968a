package io.github.deadline.internal.integration.idempotency;

import static io.github.deadline.internal.integration.idempotency.OrdersApp.send;
import static io.github.deadline.internal.integration.idempotency.OrdersApp.start;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** What becomes of the key of a request that the deadline has stopped. */
class StoppedKeyedRequestTests {

    private static final TestDatabase DATABASE = TestDatabase.create(Engine.POSTGRESQL);
    private static final String BUDGET = "Deadline-Remaining-Ms";

    private static ConfigurableApplicationContext app;

    private final String key = UUID.randomUUID().toString();

    @BeforeAll
    static void startApp() {
        app = OrdersApp.on(DATABASE)
                .sources(Shop.class)
                .run(
                        "--server.tomcat.accept-count=1000",
                        "--spring.datasource.hikari.maximum-pool-size=4",
                        // On a busy machine, a pause could pass for a write that the starter cannot see.
                        "--deadline.server.routes[0].pattern=/{path:buy|servlet}",
                        "--deadline.server.routes[0].protected=false");
        send(post("/buy", "warm-up"));
        send(post("/rush", "warm-up"));
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/buy", "/servlet"})
    void aRequestThatWasRolledBackRunsWhenItIsRetried(String path) throws Exception {
        try (Connection other = DATABASE.connect()) {
            other.setAutoCommit(false);
            other.createStatement().execute("LOCK TABLE orders");
            var stopped = send(post(path, key).header(BUDGET, "1500"));

            assertThat(stopped.statusCode()).isEqualTo(504);
            assertThat(stopped.body()).contains("\"phase\":\"sql\"");
            assertThat(stopped.headers().firstValue("Deadline-Retry")).isEmpty();
        }
        await().untilAsserted(
                        () -> assertThat(send(post(path, key)).statusCode()).isEqualTo(200));
        assertThat(orders(key)).hasSize(1);
    }

    @Test
    void aRequestThatWasStoppedAfterAWriteKeepsItsKey() {
        var stopped = send(post("/buy-and-check", key).header(BUDGET, "20000"));
        var retry = send(post("/buy-and-check", key));

        assertThat(stopped.statusCode()).isEqualTo(504);
        assertThat(stopped.headers().firstValue("Deadline-Retry")).hasValue("no");
        assertThat(retry.body()).isEqualTo(stopped.body());
        assertThat(orders(key)).hasSize(1);
    }

    @Test
    void everyOrderThatASurgeRefusedRunsOnceWhenItIsRetried() {
        List<String> keys =
                IntStream.range(0, 750).mapToObj(index -> key + index).toList();
        app.getBean(Shop.class).seconds = 0.1;
        List<CompletableFuture<HttpResponse<String>>> surge = keys.stream()
                .map(each -> start(post("/rush", each).header(BUDGET, "1000")))
                .toList();
        assertThat(surge.stream().map(reply -> reply.join().statusCode()))
                .isSubsetOf(200, 503, 504)
                .containsAnyOf(503, 504);
        app.getBean(Shop.class).seconds = 0;

        // A pause on a busy machine can leave the starter in doubt, and then it must say so and keep the key.
        List<String> sure = IntStream.range(0, keys.size())
                .filter(index -> !surge.get(index).join().body().contains("possible"))
                .mapToObj(keys::get)
                .toList();
        assertThat(sure).hasSizeGreaterThan(600);
        for (String each : sure) {
            await().pollDelay(Duration.ZERO).atMost(20, SECONDS).untilAsserted(() -> {
                var retry = send(post("/rush", each));
                assertThat(retry.statusCode()).as(retry.body()).isEqualTo(200);
            });
        }
        assertThat(orders(key)).hasSameSizeAs(sure).doesNotHaveDuplicates();
    }

    private static HttpRequest.Builder post(String path, String key) {
        return OrdersApp.post(app, path, key, "");
    }

    private static List<String> orders(String prefix) {
        return app.getBean(JdbcTemplate.class)
                .queryForList("SELECT item FROM orders WHERE item LIKE ?", String.class, prefix + "%");
    }

    @RestController
    static class Shop {

        volatile double seconds;
        private final JdbcTemplate jdbc;
        private final TransactionTemplate transaction;

        Shop(JdbcTemplate jdbc, TransactionTemplate transaction) {
            this.jdbc = jdbc;
            this.transaction = transaction;
        }

        @PostMapping({"/buy", "/rush"})
        void buy(@RequestHeader("Idempotency-Key") String item) {
            transaction.executeWithoutResult(status -> {
                jdbc.queryForList("SELECT pg_sleep(?)", seconds);
                jdbc.update("INSERT INTO orders VALUES (?)", item);
            });
        }

        @PostMapping("/buy-and-check")
        void buyAndCheck(@RequestHeader("Idempotency-Key") String item) {
            buy(item);
            try (DeadlineScope scope = Deadlines.within(Duration.ofMillis(100))) {
                jdbc.queryForList("SELECT pg_sleep(30)");
            }
        }

        /** Outside Spring MVC, the expiry passes the key's filter before it is answered. */
        @Bean
        ServletRegistrationBean<HttpServlet> plainServlet() {
            return new ServletRegistrationBean<>(
                    new HttpServlet() {
                        @Override
                        protected void doPost(HttpServletRequest request, HttpServletResponse response) {
                            buy(request.getHeader("Idempotency-Key"));
                        }
                    },
                    "/servlet");
        }
    }
}
