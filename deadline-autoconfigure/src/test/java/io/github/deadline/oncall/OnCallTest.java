package io.github.deadline.oncall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.testing.RunningApp;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What the log, the endpoints and the span say of a slow request, on a real clock and a real database. */
class OnCallTest {

    private static final String FRAME = "at io.github.deadline.oncall.Shop.";

    @Nested
    class Servlets extends Contract {

        Servlets() {
            super(WebApplicationType.SERVLET);
        }

        @Test
        void aClientThatIsNotCoveredIsBlamedAndNotTheQueryAfterIt(CapturedOutput log) throws Exception {
            HttpResponse<String> reply = send("GET /cached/1500", 1_000);

            assertThat(reply.headers().firstValue("Deadline-Exceeded")).contains("handler");
            assertThat(recent().get("outcome").asText()).isEqualTo("timed-out-running");
            assertThat(line(log))
                    .contains("ran out in phase handler", "Slowest: handler " + FRAME + "askUncoveredCache(Shop.java:");
        }

        @Test
        void anAnswerThatItsOwnCodeMadeLateIsShown(CapturedOutput log) throws Exception {
            assertThat(send("GET /think/1500", 1_000).statusCode()).isEqualTo(200);

            assertThat(recent().get("outcome").asText()).isEqualTo("answered-late");
            assertThat(recent().get("lateReason").asText()).isEqualTo("own-code");
            assertThat(recent().at("/timeMs/rest").asInt()).isGreaterThanOrEqualTo(1_500);
            assertThat(line(log)).contains("past its deadline because its own code", FRAME + "askUncoveredCache");
        }

        @Test
        void aDatabaseThatIsDownIsNamedWithTheDriversError(CapturedOutput log) throws Exception {
            HikariDataSource pool = app.getBean(DataSource.class).unwrap(HikariDataSource.class);
            try {
                route.port = closedPort();
                pool.getHikariPoolMXBean().softEvictConnections();

                await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                    assertThat(send("GET /query/0", 1_000).statusCode()).isGreaterThan(500);
                    assertThat(read("poolwait").at("/pools/dataSource/verdict").toString())
                            .contains("cannot-connect", "Connection refused");
                    assertThat(line(log)).contains("dataSource cannot connect", "Connection refused");
                });
                assertThat(app.getBean(MeterRegistry.class)
                                .get("deadline.pool.unreachable")
                                .gauge()
                                .value())
                        .isOne();
            } finally {
                route.port = database.server().port();
                assertThat(send("GET /query/0", 30_000).statusCode()).isEqualTo(200);
            }
            assertThat(read("poolwait").at("/pools/dataSource/verdict/cause").asText())
                    .isIn("healthy", "unknown");
        }

        private int closedPort() throws IOException {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        }
    }

    @Nested
    class WebFlux extends Contract {

        WebFlux() {
            super(WebApplicationType.REACTIVE);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    @ExtendWith(OutputCaptureExtension.class)
    abstract static class Contract {

        private final WebApplicationType stack;
        private String trace;
        TestDatabase database;
        ConfigurableApplicationContext app;
        MovableDatabase route;

        Contract(WebApplicationType stack) {
            this.stack = stack;
        }

        @BeforeAll
        void start() throws Exception {
            database = TestDatabase.create(Engine.POSTGRESQL);
            database.execute("create table orders (note text)");
            app = new SpringApplicationBuilder(Shop.class, Beans.class)
                    .web(stack)
                    .properties(
                            "server.port=0",
                            "server.shutdown=immediate",
                            "test.brave=true",
                            "deadline.server.routes[0].pattern=/cold",
                            "deadline.server.routes[0].budget=1500ms",
                            "management.tracing.sampling.probability=1",
                            "management.endpoints.web.exposure.include=deadline,poolwait")
                    .initializers(context -> context.getBeanFactory().registerSingleton("database", database))
                    .run();
            route = app.getBean(MovableDatabase.class);
            for (String warmUp : List.of("GET /query/0", "GET /cached/0", "POST /order/0", "GET /call/" + port())) {
                send(warmUp, 30_000);
            }
        }

        @AfterAll
        void stop() {
            if (app != null) {
                app.close();
            }
        }

        @Test
        void aSlowStatementIsNamedWithoutItsValues(CapturedOutput log) throws Exception {
            assertThat(send("GET /query/20", 1_000).statusCode()).isEqualTo(504);

            String shape = "select ? from pg_sleep(?)";
            assertThat(recent().at("/slowest/step").asText()).isEqualTo(shape);
            assertThat(line(log)).contains("GET /query/{seconds}: ", "Slowest: sql [" + shape + "] " + FRAME);
            await().untilAsserted(() -> assertThat(app.getBean(Beans.class).spans)
                    .anySatisfy(span -> {
                        assertThat(span.traceId()).isEqualTo(trace);
                        assertThat(span.tags())
                                .containsEntry("deadline.slowest.step", shape)
                                .containsKey("deadline.slowest.frame");
                    }));
            await().untilAsserted(() -> assertThat(app.getBean(MeterRegistry.class)
                            .find("http.server.requests")
                            .tags("uri", "/query/{seconds}", "exception", "DeadlineExceededException")
                            .timers())
                    .isNotEmpty());
            assertThat(line(log) + read("deadline")).doesNotContain("s3cret");
        }

        @Test
        void aHungCallIsNamedWithoutItsIdsOrQuery(CapturedOutput log) throws Exception {
            try (ServerSocket hung = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                assertThat(send("GET /call/" + hung.getLocalPort(), 1_000).statusCode())
                        .isEqualTo(504);

                assertThat(recent().at("/slowest/dependency").asText()).isEqualTo("127.0.0.1:" + hung.getLocalPort());
                assertThat(line(log)).contains("[GET /items/?] " + FRAME).doesNotContain("s3cret");
            }
        }

        @Test
        void aWriteThatFinishesLateIsShownWithTheSettingThatWouldStopIt(CapturedOutput log) throws Exception {
            assertThat(send("POST /order/2", 1_000).statusCode()).isEqualTo(200);

            assertThat(recent().get("outcome").asText()).isEqualTo("answered-late");
            assertThat(line(log)).contains("because it had written", "[select ? from pg_sleep(?)]");
            assertThat(read("deadline")
                            .at("/routes/POST ~1order~1{seconds}/overruns/wrote/setting")
                            .asText())
                    .startsWith("deadline:\n  write-grace: 2s");
        }

        @Test
        void aSlowRequestIsLoggedWhenItIsOnlyObserved(CapturedOutput log) throws Exception {
            assertThat(send("GET /query/1", 300, "Deadline-Enforce", "false").statusCode())
                    .isEqualTo(200);

            assertThat(recent().get("lateReason").asText()).isEqualTo("observed");
            assertThat(line(log)).contains("only observed", "[select ? from pg_sleep(?)]");
        }

        @Test
        void aFallbackIsDegraded(CapturedOutput log) throws Exception {
            assertThat(send("GET /price", 30_000).body()).isEqualTo("stale");

            assertThat(recent().get("outcome").asText()).isEqualTo("degraded");
            assertThat(line(log)).contains("the breaker 'prices' is open");
        }

        @Test
        void warmingUpDoesNotUseUpAConfiguredBudget() throws Exception {
            // Every try takes longer than the budget. A pause of the machine in one is rightly charged.
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> send("GET /cold", 60_000).statusCode() == 200);
        }

        @Test
        void aLongDownloadIsNotLate() throws Exception {
            assertThat(send("GET /download", 1_200).body()).contains("data:2");

            await().untilAsserted(() -> assertThat(read("deadline")
                            .at("/routes/GET ~1download/outcomes/answered")
                            .asInt())
                    .isOne());
        }

        @Test
        void anExpiryOnArrivalHasItsRoute(CapturedOutput log) throws Exception {
            assertThat(send("GET /think/0", 0).statusCode()).isEqualTo(504);

            assertThat(recent().get("route").asText()).isEqualTo("GET /think/{millis}");
            assertThat(line(log)).contains("GET /think/{millis}: ");
        }

        /** Sends a request in a trace of its own. */
        HttpResponse<String> send(String line, int budgetMillis, String... headers) throws Exception {
            trace = UUID.randomUUID().toString().replace("-", "");
            HttpRequest.Builder request = request(line)
                    .header("Deadline-Remaining-Ms", Integer.toString(budgetMillis))
                    .header("traceparent", "00-" + trace + "-b7ad6b7169203331-01");
            return RunningApp.CLIENT.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(), BodyHandlers.ofString());
        }

        /** The last request's entry in {@code recent}, once it has one. */
        JsonNode recent() {
            return await().until(
                            () -> read("deadline").at("/recent/0"),
                            entry -> entry.path("traceId").asText().equals(trace));
        }

        /** The starter's lines for the last request. */
        String line(CapturedOutput log) {
            return log.getOut()
                    .lines()
                    .filter(line -> line.contains("Trace " + trace))
                    .collect(Collectors.joining("\n"));
        }

        JsonNode read(String endpoint) throws Exception {
            return new ObjectMapper()
                    .readTree(RunningApp.CLIENT
                            .send(request("GET /actuator/" + endpoint).build(), BodyHandlers.ofString())
                            .body());
        }

        private HttpRequest.Builder request(String line) {
            String[] words = line.split(" ");
            return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + words[1]))
                    .method(words[0], HttpRequest.BodyPublishers.noBody());
        }

        private String port() {
            return app.getEnvironment().getRequiredProperty("local.server.port");
        }
    }

    /** Lets a test point the driver at a port where nothing listens. */
    static class MovableDatabase {

        private final TestDatabase database;
        volatile int port;

        MovableDatabase(TestDatabase database) {
            this.database = database;
            this.port = database.server().port();
        }

        DataSource driver() {
            return new DriverManagerDataSource(database.url(), database.user(), database.password()) {
                @Override
                public String getUrl() {
                    return database.url().replace(":" + database.server().port(), ":" + port);
                }
            };
        }
    }

    @Import(MovableDatabase.class)
    static class Beans extends SpanHandler {

        private final List<MutableSpan> spans = new CopyOnWriteArrayList<>();

        @Bean
        static HikariDataSource dataSource(MovableDatabase database) {
            HikariDataSource pool = new HikariDataSource();
            pool.setDataSource(database.driver());
            return pool;
        }

        @Bean
        static CircuitBreakerRegistry breakers() {
            return CircuitBreakerRegistry.ofDefaults();
        }

        @Bean
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
        static NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }

        @Override
        public boolean end(TraceContext context, MutableSpan span, Cause cause) {
            return spans.add(span);
        }
    }
}
