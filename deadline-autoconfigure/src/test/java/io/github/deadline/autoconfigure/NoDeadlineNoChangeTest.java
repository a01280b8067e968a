package io.github.deadline.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.testing.RunningApp;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** The same requests go to the same application without the starter and with it, and all that they show is compared. */
class NoDeadlineNoChangeTest {

    /** Each is a method, a path and perhaps a body. */
    private static final List<String> REQUESTS = List.of(
            "POST /json {\"seats\":2}",
            "POST /json {\"seats\":",
            "GET /json",
            "OPTIONS /json",
            "GET /nowhere",
            "GET /thrown",
            "GET /unavailable",
            "GET /late",
            "HEAD /late",
            "GET /events",
            "GET /web-client/echo",
            "GET /web-client/slow",
            "GET /web-client/failing",
            "GET /web-client/cut-short");

    private static TestDatabase database;
    private static HttpServer callee;

    @BeforeAll
    static void startTheDatabaseAndTheCallee() throws IOException {
        database = TestDatabase.create(Engine.POSTGRESQL);
        database.execute("create table seat (id int primary key)");
        callee = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        callee.createContext("/", NoDeadlineNoChangeTest::answer);
        callee.start();
    }

    @AfterAll
    static void stopTheCallee() {
        if (callee != null) {
            callee.stop(0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void repliesExceptionsCallsAndRowsAreTheSame(WebApplicationType stack) throws Exception {
        Map<String, String> stock;
        try (var app = start(stack, "spring.autoconfigure.exclude=" + theStarter())) {
            assertThat(app.getBeanNamesForType(BudgetRuntime.class)).isEmpty();
            stock = record(app);
        }
        assertThat(stock.get("rows after POST")).isEqualTo("[1, 2, 3, 4, 6, 7, 9, 11]");
        assertThat(stock.get("GET /jobs/full-pool")).contains("SQLTransientConnectionException");

        try (var app = start(stack, "deadline.mode=enforce")) {
            assertSame("with no deadline", record(app), stock);
            assertThat(app.getBean(MeterRegistry.class)
                            .find("deadline.requests")
                            .counters())
                    .isNotEmpty();
        }

        try (var app = start(stack, "deadline.mode=observe", "deadline.server.default-budget=10ms")) {
            assertSame("observing a budget that runs out", withoutAdvice(record(app)), stock);
            assertSame("observing a spent budget", withoutAdvice(record(app, "Deadline-Remaining-Ms", "0")), stock);
            assertThat(app.getBean(MeterRegistry.class)
                            .find("deadline.observed.succeeded")
                            .counters())
                    .isNotEmpty();
        }
    }

    private static void assertSame(String when, Map<String, String> seen, Map<String, String> stock) {
        assertSoftly(softly -> stock.forEach((what, expected) ->
                softly.assertThat(seen.get(what)).as(what + ", " + when).isEqualTo(expected)));
    }

    /** The one difference that observing is meant to make: callees are told of the budget, as advice. */
    private static Map<String, String> withoutAdvice(Map<String, String> seen) {
        seen.replaceAll((what, text) -> text.replaceAll("Deadline-enforce=\\[false], Deadline-remaining-ms=.*?, ", ""));
        return seen;
    }

    private static Map<String, String> record(ConfigurableApplicationContext app, String... headers) throws Exception {
        String origin = "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port");
        Map<String, String> seen = new LinkedHashMap<>();
        for (String line : REQUESTS) {
            seen.put(line, send(origin, line, headers));
        }
        // Safe and unsafe requests fall under different rules.
        for (String method : List.of("GET", "POST")) {
            database.execute("delete from seat");
            for (String job : app.getBean(ComparedApp.class).jobNames()) {
                String line = method + " /jobs/" + job;
                seen.put(line, send(origin, line, headers));
            }
            List<Integer> rows =
                    app.getBean(JdbcTemplate.class).queryForList("select id from seat order by id", Integer.class);
            seen.put("rows after " + method, rows.toString());
        }
        return seen;
    }

    private static String send(String origin, String line, String... headers) throws Exception {
        String[] words = (line + " ").split(" ", -1);
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(origin + words[1]))
                .header("Content-Type", "application/json")
                .method(words[0], HttpRequest.BodyPublishers.ofString(words[2]));
        HttpResponse<String> reply = RunningApp.CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
        Map<String, List<String>> replyHeaders = new TreeMap<>(reply.headers().map());
        replyHeaders.remove("date");
        // Times and ids differ from run to run, and with them the length.
        replyHeaders.computeIfPresent("content-length", (name, length) -> List.of());
        String body = reply.body().replaceAll("\"(timestamp|requestId)\":\"[^\"]*\"|after \\d+ms", "");
        return reply.statusCode() + " " + replyHeaders + " " + body;
    }

    private static ConfigurableApplicationContext start(WebApplicationType stack, String... settings) {
        return new SpringApplicationBuilder(ComparedApp.class)
                .web(stack)
                .properties(database.springProperties())
                .properties(
                        "callee=http://127.0.0.1:" + callee.getAddress().getPort(),
                        "server.port=0",
                        "server.shutdown=immediate",
                        "server.error.include-exception=true",
                        "server.error.include-message=always",
                        "management.tracing.enabled=false",
                        "spring.datasource.hikari.pool-name=pool",
                        "spring.datasource.hikari.maximum-pool-size=1",
                        "spring.datasource.hikari.connection-timeout=250",
                        "resilience4j.retry.configs.default.wait-duration=1ms",
                        "resilience4j.timelimiter.configs.default.timeout-duration=50ms")
                .properties(settings)
                .run();
    }

    private static String theStarter() {
        return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("io.github.deadline."))
                .collect(joining(","));
    }

    /** Answers with the request that it got, so that replies show what was sent. */
    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String request = exchange.getRequestMethod() + " " + new TreeMap<>(exchange.getRequestHeaders()) + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            byte[] body = request.getBytes(UTF_8);
            switch (path) {
                case "/failing" -> exchange.sendResponseHeaders(500, -1);
                case "/cut-short" -> {
                    exchange.sendResponseHeaders(200, 10);
                    exchange.getResponseBody().write(body, 0, 5);
                    exchange.getResponseBody().flush();
                }
                default -> {
                    LockSupport.parkNanos(
                            Duration.ofMillis(path.equals("/slow") ? 50 : 0).toNanos());
                    exchange.sendResponseHeaders(200, body.length);
                    exchange.getResponseBody().write(body);
                }
            }
        }
    }
}
