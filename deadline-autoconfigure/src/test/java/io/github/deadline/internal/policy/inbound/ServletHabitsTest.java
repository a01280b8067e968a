package io.github.deadline.internal.policy.inbound;

import static io.github.deadline.internal.policy.inbound.WebStackContract.BUDGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.RunningApp;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.util.ContentCachingResponseWrapper;

/** Ways of writing a servlet application that work on stock Boot. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServletHabitsTest {

    private final RunningApp app = new RunningApp(
            WebApplicationType.SERVLET,
            List.of(Wiring.class, Shop.class),
            "deadline.server.routes[0].pattern=/guarded/**",
            "deadline.server.routes[0].protected=true");

    @AfterAll
    void stop() {
        app.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/old/pay", "/served", "/guarded/old/pay"})
    void aPostThatAFilterForwardsOrServesIsNotStoppedForBeingLate(String path) throws Exception {
        assertThat(app.send("POST " + path, BUDGET, "250").body()).isEqualTo("paid 7");
    }

    @Test
    void theResponseIsStillTheWrapperOfAnEarlierFilter() throws Exception {
        assertThat(app.send("GET /audited", BUDGET, "250").body()).isEqualTo("cached");
    }

    @Test
    void aLongPollThatExpiresRemovesItsWaiter() throws Exception {
        WebStackContract.assertExpired(pollUntilDeadline("/poll"), 504, "handler", "none");

        assertThat(app.bean(Shop.class).waiters).isEmpty();
    }

    @Test
    void aLongPollsTimeoutCallbackReadsAndWritesAndTheReplySaysSo() throws Exception {
        WebStackContract.assertExpired(pollUntilDeadline("/poll-and-log"), 504, "handler", "possible");
        assertThat(app.bean(Shop.class).jdbc.queryForList("select seats from timeouts", Integer.class))
                .containsExactly(7);
    }

    @Test
    void aLongPollsOwnAnswerToATimeoutComesFirst() throws Exception {
        assertThat(pollUntilDeadline("/poll-with-default").body()).isEqualTo("nothing new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"multipart/form-data; boundary=x", "application/x-www-form-urlencoded"})
    void aFormThatSecurityTakesLongToReadIsStored(String type) throws Exception {
        try (RunningApp secured = new RunningApp(
                WebApplicationType.SERVLET, List.of(Wiring.class, Shop.class, Secured.class), "test.security=true")) {
            HttpRequest upload = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + secured.port() + "/pay"))
                    .headers(BUDGET, "250", "Content-Type", type)
                    .POST(HttpRequest.BodyPublishers.ofString("--x--\r\n"))
                    .build();

            assertThat(RunningApp.CLIENT
                            .send(upload, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .isEqualTo("paid 7");
        }
    }

    private HttpResponse<String> pollUntilDeadline(String path) throws Exception {
        await().until(() -> app.clock().pendingAlarms() == 0);
        CompletableFuture<HttpResponse<String>> reply = app.start("GET " + path, BUDGET, "250");
        await().until(() -> app.clock().pendingAlarms() == 1);
        app.clock().advanceMillis(250);
        return reply.get();
    }

    @RestController
    static class Shop {

        private final Queue<DeferredResult<String>> waiters = new ConcurrentLinkedQueue<>();
        private final JdbcTemplate jdbc;
        private final FakeClock clock;

        Shop(DataSource dataSource, FakeClock clock) {
            this.jdbc = new JdbcTemplate(dataSource);
            this.clock = clock;
            jdbc.execute("create table timeouts (seats int)");
        }

        @PostMapping("/pay")
        String pay() {
            clock.advance(Duration.ofSeconds(1));
            return "paid " + jdbc.queryForObject("select 7", Integer.class);
        }

        @GetMapping("/poll")
        DeferredResult<String> poll() {
            DeferredResult<String> waiter = new DeferredResult<>(60_000L);
            waiter.onTimeout(() -> waiters.remove(waiter));
            waiters.add(waiter);
            return waiter;
        }

        @GetMapping("/poll-and-log")
        DeferredResult<String> pollAndLog() {
            DeferredResult<String> waiter = new DeferredResult<>(60_000L);
            waiter.onTimeout(() ->
                    jdbc.update("insert into timeouts values (?)", jdbc.queryForObject("select 7", Integer.class)));
            return waiter;
        }

        @GetMapping("/poll-with-default")
        DeferredResult<String> pollWithDefault() {
            return new DeferredResult<>(60_000L, "nothing new");
        }
    }

    static class Wiring {

        @Bean
        DataSource dataSource() {
            return DataSourceBuilder.create()
                    .url("jdbc:h2:mem:" + UUID.randomUUID())
                    .build();
        }

        @Bean
        RestTemplate restTemplate() {
            return new RestTemplate();
        }

        /** Filters are made while the starting thread holds the lock on all singletons. */
        @Bean
        Filter loadsKeysOnAnotherThread(RestTemplate client) throws Exception {
            CompletableFuture.runAsync(() -> {
                        try {
                            client.getForObject("http://127.0.0.1:0/keys", String.class);
                        } catch (ResourceAccessException noServer) {
                            // That the call returns is all that matters.
                        }
                    })
                    .get(30, TimeUnit.SECONDS);
            return (request, response, chain) -> chain.doFilter(request, response);
        }

        @Bean
        FilterRegistrationBean<Filter> rewriter() {
            return ordered(
                    0,
                    (request, response, chain) ->
                            request.getRequestDispatcher("/pay").forward(request, response),
                    "/old/pay",
                    "/guarded/old/pay");
        }

        @Bean
        FilterRegistrationBean<Filter> framework(Shop shop) {
            return ordered(0, (request, response, chain) -> response.getWriter().write(shop.pay()), "/served");
        }

        @Bean
        FilterRegistrationBean<Filter> auditor() {
            return ordered(
                    0,
                    (request, response, chain) -> response.getWriter()
                            .write(response instanceof ContentCachingResponseWrapper ? "cached" : "not cached"),
                    "/audited");
        }

        @Bean
        FilterRegistrationBean<Filter> audit() {
            return ordered(
                    Ordered.HIGHEST_PRECEDENCE,
                    (request, response, chain) -> {
                        ContentCachingResponseWrapper cache =
                                new ContentCachingResponseWrapper((HttpServletResponse) response);
                        chain.doFilter(request, cache);
                        cache.copyBodyToResponse();
                    },
                    "/audited");
        }

        private static FilterRegistrationBean<Filter> ordered(int order, Filter filter, String... paths) {
            FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
            registration.setOrder(order);
            registration.addUrlPatterns(paths);
            return registration;
        }
    }

    static class Secured {

        /** The filter stands for the time that the search for a CSRF token waits for a slow upload. */
        @Bean
        SecurityFilterChain chain(HttpSecurity http, FakeClock clock) throws Exception {
            return http.csrf(csrf -> csrf.disable())
                    .addFilterAt(
                            (request, response, chain) -> {
                                request.getParameter("_csrf");
                                clock.advance(Duration.ofSeconds(4));
                                chain.doFilter(request, response);
                            },
                            CsrfFilter.class)
                    .build();
        }
    }
}
