package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineListener;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.RunningApp;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.Yaml;

class ReportingTest {

    private static final String BUDGET = "Deadline-Remaining-Ms";

    @Nested
    class ServletsWithBrave extends Contract {

        ServletsWithBrave() {
            super(WebApplicationType.SERVLET, "brave");
        }
    }

    @Nested
    class WebFluxWithOpenTelemetry extends Contract {

        WebFluxWithOpenTelemetry() {
            super(WebApplicationType.REACTIVE, "otel");
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    @ExtendWith(OutputCaptureExtension.class)
    abstract static class Contract {

        private final WebApplicationType stack;
        private final String bridge;
        private RunningApp app;

        Contract(WebApplicationType stack, String bridge) {
            this.stack = stack;
            this.bridge = bridge;
        }

        @BeforeAll
        void start() {
            app = new RunningApp(
                    stack,
                    List.of(Shop.class, Spans.class),
                    "test." + bridge + "=true",
                    "spring.jackson.property-naming-strategy=SNAKE_CASE",
                    "management.tracing.sampling.probability=1",
                    "management.tracing.opentelemetry.export.schedule-delay=20ms",
                    "management.endpoints.web.exposure.include=deadline,poolwait,retryamplification",
                    "management.endpoint.deadline.access=unrestricted",
                    "logging.level.io.github.deadline.internal.reporting=info",
                    "deadline.reporting.server-timing=true",
                    "deadline.dependencies.Default.retry-budget=0.2",
                    "deadline.dependencies.billing.hosts=https://shop:s3cret@billing.internal, t0ken@ledger:8443",
                    "deadline.dependencies.billing.min-budget=500us",
                    "deadline.server.routes[0].pattern=/trial/**",
                    "deadline.server.routes[0].mode=observe",
                    "deadline.server.routes[0].protected=false",
                    "deadline.server.routes[1].pattern=/orders/*",
                    "deadline.server.routes[1].min-budget=20ms");
        }

        @AfterAll
        void stop() {
            app.close();
        }

        @BeforeEach
        void emptyTheWindow() throws Exception {
            app.send("DELETE /actuator/deadline");
            app.clock().advance(Duration.ofMinutes(2));
        }

        @Test
        void anExpirySaysWhereTheTimeWentEverywhere(CapturedOutput log) throws Exception {
            HttpResponse<String> reply = app.send("GET /orders/1?pool=120&call=190", BUDGET, "300");

            assertThat(reply.statusCode()).isEqualTo(504);
            assertThat(reply.body()).doesNotContain("stock");
            assertThat(reply.headers().allValues("Server-Timing"))
                    .containsExactly("pool;dur=120.0, http;desc=\"stock:80\";dur=190.0, rest;dur=0.0");
            assertThat(log)
                    .contains("GET /orders/{id}: The budget of 300 ms ran out in phase http"
                            + " (pool 120 ms, http stock:80 190 ms)");
            assertThat(app.bean(Shop.class).heard).contains("GET /orders/{id} http");
            await().untilAsserted(() -> assertThat(app.bean(Spans.class).tags)
                    .anySatisfy(tags -> assertThat(tags)
                            .containsEntry("deadline.budget.ms", "300")
                            .containsEntry("deadline.exceeded", "http")
                            .containsEntry("deadline.time.pool.ms", "120")
                            .containsEntry("deadline.time.http.stock:80.ms", "190")));
            assertThat(app.bean(MeterRegistry.class)
                            .get("deadline.expiries")
                            .tags("route", "GET /orders/{id}", "phase", "http")
                            .counter()
                            .count())
                    .isPositive();
        }

        @Test
        void aProblemNamesItsTrace() throws Exception {
            String trace = "1bf7651916cd43dd8448eb211c80319c";
            assertThat(app.send(
                                    "GET /trace",
                                    "traceparent",
                                    "00-" + trace + "-b7ad6b7169203331-01",
                                    "Deadline-Remaining-Ms",
                                    "0")
                            .body())
                    .contains("\"traceId\":\"" + trace + "\"");
        }

        @Test
        void everyRequestHasOneOutcome() throws Exception {
            app.send("GET /orders/1", BUDGET, "100");
            app.send("GET /orders/1?pool=-1", BUDGET, "100", "Deadline-Attempt", "2");
            app.send("GET /orders/1", BUDGET, "0");
            app.send("GET /orders/1", BUDGET, "10");
            app.send("GET /orders/1?pool=100", BUDGET, "100");
            app.send("GET /orders/1?call=100", BUDGET, "100");

            await().untilAsserted(() -> {
                JsonNode report = read("deadline");
                assertThat(report.at("/routes/GET ~1orders~1{id}/outcomes").toString())
                        .isEqualTo("{\"answered\":1,\"answered-late\":0,\"degraded\":0,"
                                + "\"failed\":1,\"expired-on-arrival\":0,\"timed-out-queued\":1,"
                                + "\"timed-out-running\":1,\"shed\":0,\"breaker-open\":0,\"caller-left\":0}");
                assertThat(report.at("/total/outcomes/expired-on-arrival").asInt())
                        .isOne();
                assertThat(report.at("/total/outcomes/shed").asInt()).isOne();
                assertThat(report.at("/total/expiries").toString()).isEqualTo("{\"arrival\":2,\"http\":1,\"pool\":1}");
                assertThat(read("retryamplification").at("/inbound/retries").asInt())
                        .isOne();
            });
        }

        @Test
        void anObservedRouteIsNotCutUntilItIsSwitched() throws Exception {
            assertThat(app.send("GET /trial/1?pool=200", BUDGET, "100").statusCode())
                    .isEqualTo(200);
            await().untilAsserted(() -> assertThat(
                            read("deadline").at("/total/wouldHaveStopped").toString())
                    .isEqualTo("{\"cut in pool, then succeeded\":1}"));

            assertThat(post("{\"mode\":\"enforce\",\"route\":\"/trial/**\"}")).isEqualTo(200);
            assertThat(app.send("GET /trial/1?pool=200", BUDGET, "100").statusCode())
                    .isEqualTo(504);

            assertThat(post("{\"mode\":\"Observe\"}")).isEqualTo(200);
            assertThat(app.send("GET /orders/1", BUDGET, "0").statusCode()).isEqualTo(200);
            assertThat(read("deadline").at("/mode").asText()).isEqualTo("observe");
        }

        @Test
        void anObservedRouteCountsAnAsynchronousAnswerThatWouldHaveBeenCut() throws Exception {
            assertThat(answerAfter("GET", 99)).isEmpty();
            assertThat(answerAfter("POST", 2_100))
                    .as("it would be left to finish")
                    .isEmpty();
            assertThat(answerAfter("GET", 100)).isEqualTo("{\"cut in handler, then succeeded\":1}");
        }

        @Test
        void aRequestThatOutrunsItsBudgetIsCountedWithItsReasonAndRemedy(CapturedOutput log) throws Exception {
            emptyTheWindow();
            var reply = app.start("POST /later", BUDGET, "100");
            CompletableFuture<String> answer = app.bean(Shop.class).pending.take();
            app.clock().advanceMillis(5_000);
            await().untilAsserted(() -> {
                app.clock().advanceMillis(1_000);
                assertThat(log).contains("POST /later: Still running ");
            });
            answer.complete("ok");

            assertThat(reply.get().statusCode()).isEqualTo(200);
            JsonNode overruns = await().until(
                            () -> read("deadline").at("/routes/POST ~1later/overruns/unseen-time"),
                            node -> !node.isMissingNode());
            assertThat(overruns.get("requests").asInt()).isOne();
            assertThat(overruns.get("tightenWith").asText()).contains("protected: false");
        }

        /** What enforcing a budget of 100 ms would have done, if anything. */
        private String answerAfter(String method, long millis) throws Exception {
            emptyTheWindow();
            var reply = app.start(method + " /trial/later", BUDGET, "100");
            CompletableFuture<String> answer = app.bean(Shop.class).pending.take();
            await().until(() -> app.clock().pendingAlarms() == 1);

            app.clock().advanceMillis(millis);
            answer.complete("ok");

            assertThat(reply.get().statusCode()).isEqualTo(200);
            String route = "/routes/" + method + " ~1trial~1later";
            JsonNode figures = await().until(() -> read("deadline").at(route), node -> !node.isMissingNode());
            assertThat(app.clock().pendingAlarms()).isZero();
            return figures.get("wouldHaveStopped").toString().replace("{}", "");
        }

        @Test
        void aSwitchIsLoggedAndFindsTheSharedEntryInAnyLetterCase(CapturedOutput log) throws Exception {
            assertThat(post("{\"mode\":\"observe\",\"dependency\":\"default\"}"))
                    .isEqualTo(200);

            assertThat(log)
                    .contains("switched to enforce, with the routes {/trial/**=observe}"
                            + " and the dependencies {default=observe}");
        }

        @Test
        void aSwitchThatNamesNothingKnownIsRejected(CapturedOutput log) throws Exception {
            assertThat(post("{\"mode\":\"observe\",\"route\":\"/nowhere\"}")).isEqualTo(400);
            assertThat(post("{\"mode\":\"sometimes\"}")).isEqualTo(400);
            assertThat(log)
                    .contains(
                            "The route must be one of [/trial/**, /orders/*]",
                            "The mode must be one of [enforce, observe]")
                    .doesNotContain("nowhere", "sometimes");
            assertThat(read("deadline").at("/mode").asText()).isEqualTo("enforce");
        }

        @Test
        void settingsAreShownAsTheyAreTyped() throws Exception {
            JsonNode settings = read("deadline").get("settings");

            assertThat(settings.get("reserve").asText()).isEqualTo("5ms");
            assertThat(settings.at("/server/routes/0/protected").isBoolean()).isTrue();
            assertThat(settings.at("/idempotency/max-request-size").asText()).matches("\\d+B");
            assertThat(settings.at("/dependencies/billing/min-budget").asText()).isEqualTo("PT0.0005S");
        }

        @Test
        void settingsShowNoCredentials() throws Exception {
            assertThat(read("deadline").at("/settings/dependencies/billing/hosts"))
                    .map(JsonNode::asText)
                    .containsExactly("https://******@billing.internal", "******@ledger:8443");
        }

        @Test
        void suggestedBudgetsAreYamlWithTheSpecificRouteFirst() throws Exception {
            for (int i = 0; i < 25; i++) {
                app.send("GET /shows/" + i + "?pool=400");
                app.send("GET /shows/today?pool=5");
                read("deadline");
            }

            Map<String, Map<String, Map<String, List<Map<String, Object>>>>> yaml =
                    new Yaml().load(read("deadline").get("suggestedBudgets").asText());

            assertThat(yaml.get("deadline").get("server").get("routes"))
                    .containsExactly(
                            Map.of("pattern", "/trial/**", "mode", "observe", "protected", false),
                            Map.of("pattern", "/orders/*", "min-budget", "20ms"),
                            Map.of("pattern", "/shows/today", "methods", List.of("GET"), "budget", "250ms"),
                            Map.of("pattern", "/shows/{id}", "methods", List.of("GET"), "budget", "850ms"));
        }

        private JsonNode read(String endpoint) throws Exception {
            return new ObjectMapper()
                    .readTree(app.send("GET /actuator/" + endpoint).body());
        }

        private int post(String json) throws Exception {
            HttpRequest request = HttpRequest.newBuilder(
                            app.request("GET /actuator/deadline").uri())
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(json))
                    .build();
            return RunningApp.CLIENT
                    .send(request, HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        }
    }

    @RestController
    static class Shop implements DeadlineListener {

        private static final StepRules CALL =
                new StepRules(Phase.HTTP, StepRules.Cut.AT_DEADLINE, 1, Nanos.UNLIMITED, 0, "stock:80");

        private final List<String> heard = new CopyOnWriteArrayList<>();
        private final BlockingQueue<CompletableFuture<String>> pending = new LinkedBlockingQueue<>();
        private final FakeClock clock;

        Shop(FakeClock clock) {
            this.clock = clock;
        }

        @GetMapping({"/orders/{id}", "/trial/{id}", "/shows/{id}", "/shows/today"})
        String handle(
                @RequestParam(defaultValue = "0") long pool,
                @RequestParam(defaultValue = "0") long call,
                @RequestAttribute(InboundRequest.ATTRIBUTE) InboundRequest inbound) {
            Budget budget = inbound.budget();
            if (pool < 0) {
                throw new IllegalStateException("expected by the test");
            }
            spend(budget.begin(StepRules.of(Phase.POOL)), pool);
            spend(budget.begin(CALL), call);
            return "ok";
        }

        @RequestMapping({"/trial/later", "/later"})
        CompletableFuture<String> later() {
            CompletableFuture<String> answer = new CompletableFuture<>();
            pending.add(answer);
            return answer;
        }

        private void spend(Step step, long millis) {
            step.onExpiry(() -> {});
            clock.advanceMillis(millis);
            if (step.end()) {
                throw step.expired(null);
            }
        }

        @Override
        public void onExpiry(String route, DeadlineExceededException expiry) {
            heard.add(route + " " + expiry.phase().label());
        }
    }

    /** Receives finished spans from either bridge. */
    static class Spans extends SpanHandler implements SpanExporter {

        private final List<Map<String, String>> tags = new CopyOnWriteArrayList<>();

        @Override
        public boolean end(TraceContext context, MutableSpan span, Cause cause) {
            return tags.add(Map.copyOf(span.tags()));
        }

        @Override
        public CompletableResultCode export(Collection<SpanData> spans) {
            for (SpanData span : spans) {
                Map<String, String> attributes = new HashMap<>();
                span.getAttributes().forEach((key, value) -> attributes.put(key.getKey(), value.toString()));
                tags.add(attributes);
            }
            return flush();
        }

        @Override
        public CompletableResultCode flush() {
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode shutdown() {
            return flush();
        }
    }
}
