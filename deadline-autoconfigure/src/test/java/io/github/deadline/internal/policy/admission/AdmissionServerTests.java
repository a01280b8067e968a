package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Events;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tomcat with 18 threads in front of 2 connections, so that 12 requests may wait. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        classes = AdmissionServerTests.App.class,
        properties = {
            "server.tomcat.threads.max=18",
            "spring.datasource.url=jdbc:h2:mem:admission",
            "spring.datasource.hikari.maximum-pool-size=2",
            "deadline.server.routes[0].pattern=/filtered/favoured",
            "deadline.server.routes[0].weight=4",
            "management.endpoint.health.show-components=always"
        })
class AdmissionServerTests {

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final String TIMED_OUT = ".*Connection is not available, request timed out after \\d{3,}ms.*";

    @LocalServerPort
    int port;

    @Autowired
    HikariDataSource pool;

    @AfterEach
    void everyConnectionIsBack() {
        pool.getHikariConfigMXBean().setMaximumPoolSize(2);
        pool.getHikariConfigMXBean().setConnectionTimeout(30_000);
        await().until(() -> App.state.active() == 0 && App.state.waiting() == 0);
    }

    @Test
    void aFullPoolLeavesThreadsForOtherRoutesAndAHealthCheckGoesAheadOfTheQueue() throws Exception {
        List<CompletableFuture<HttpResponse<String>>> surge;
        CompletableFuture<HttpResponse<String>> health;
        try (Connection first = borrowUnderDeadline();
                Connection second = borrowUnderDeadline()) {
            surge = Stream.generate(() -> get("/query")).limit(40).toList();
            await().until(() -> surge.stream().filter(CompletableFuture::isDone).count() == 28);

            assertThat(App.state.waiting()).isEqualTo(12);
            assertThat(get("/plain").join().statusCode()).isEqualTo(200);
            health = get("/actuator/health");
            await().until(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 1);
        }

        assertThat(health.join().body()).contains("\"db\":{\"status\":\"UP\"}");
        List<HttpResponse<String>> replies =
                surge.stream().map(CompletableFuture::join).toList();
        assertThat(replies).filteredOn(reply -> reply.statusCode() == 200).hasSize(12);
        assertThat(replies)
                .filteredOn(reply -> reply.statusCode() == 503)
                .hasSize(28)
                .allSatisfy(reply -> {
                    assertThat(reply.headers().firstValue("Deadline-Exceeded")).hasValue("pool");
                    assertThat(reply.headers().firstValue("Retry-After")).isPresent();
                });
    }

    @Test
    void aConfiguredRouteHasItsOwnTurnEvenForAQueryInAFilter() throws Exception {
        get("/query").join();
        List<CompletableFuture<HttpResponse<String>>> others;
        CompletableFuture<HttpResponse<String>> favoured;
        try (Connection first = borrowUnderDeadline();
                Connection second = borrowUnderDeadline()) {
            others = Stream.generate(() -> get("/filtered/other")).limit(12).toList();
            await().until(() -> App.state.waiting() == 12);
            // Or it would be part of their burst, and nobody would have to make room.
            Thread.sleep(300);
            favoured = get("/filtered/favoured");
            await().until(() -> favoured.isDone() || others.stream().anyMatch(CompletableFuture::isDone));
        }

        assertThat(favoured.join().statusCode()).isEqualTo(200);
        assertThat(others).filteredOn(reply -> reply.join().statusCode() == 503).hasSize(1);
    }

    @Test
    void requestsThatTakeASecondConnectionDoNotDeadlockThePool() {
        assertThat(get("/nested").join().statusCode()).isEqualTo(200);

        List<CompletableFuture<HttpResponse<String>>> replies =
                Stream.generate(() -> get("/nested")).limit(10).toList();

        assertThat(replies).allMatch(reply -> reply.join().statusCode() == 200);
    }

    @Test
    void aPoolThatGrowsAdmitsMore() throws Exception {
        try (Connection first = borrowUnderDeadline();
                Connection second = borrowUnderDeadline()) {
            pool.getHikariConfigMXBean().setMaximumPoolSize(3);

            assertThat(get("/query").join().statusCode()).isEqualTo(200);
        }
        // The spare connection would outlive the pool's return to its size.
        pool.getHikariConfigMXBean().setMaximumPoolSize(2);
        pool.getHikariPoolMXBean().softEvictConnections();
    }

    @Test
    void thePoolsOwnTimeoutAndExceptionHoldWithALongerDeadlineAndWithNone() throws Exception {
        try (Connection first = borrowUnderDeadline();
                Connection second = borrowUnderDeadline()) {
            pool.getHikariConfigMXBean().setConnectionTimeout(250);

            assertThatExceptionOfType(SQLTransientConnectionException.class)
                    .isThrownBy(this::borrowUnderDeadline)
                    .withMessageMatching(TIMED_OUT)
                    .matches(failure -> !Deadlines.isExceeded(failure));
            assertThatExceptionOfType(SQLTransientConnectionException.class)
                    .isThrownBy(pool::getConnection)
                    .withMessageMatching(TIMED_OUT);
        }
    }

    private Connection borrowUnderDeadline() throws SQLException {
        try (DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1))) {
            return pool.getConnection();
        }
    }

    private CompletableFuture<HttpResponse<String>> get(String path) {
        return CLIENT.sendAsync(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .header("Deadline-Remaining-Ms", "600000")
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @Import(Routes.class)
    static class App implements Events {

        static volatile PoolState state;

        @Bean
        Filter querying(HikariDataSource pool) {
            return (request, response, chain) -> {
                if (((HttpServletRequest) request).getRequestURI().startsWith("/filtered")) {
                    new JdbcTemplate(pool).execute("select 1");
                }
                chain.doFilter(request, response);
            };
        }

        @Override
        public void poolAdded(String pool, PoolState added) {
            state = added;
        }
    }

    @RestController
    static class Routes {

        @Autowired
        HikariDataSource pool;

        @GetMapping({"/plain", "/filtered/*"})
        void plain() {}

        @GetMapping("/query")
        void query() throws SQLException {
            pool.getConnection().close();
        }

        @GetMapping("/nested")
        void nested() throws Exception {
            try (Connection outer = pool.getConnection()) {
                Thread.sleep(20);
                query();
            }
        }
    }
}
