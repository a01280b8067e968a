package io.github.deadline.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The starter's errors take the forms that the application's own do. */
class ErrorFormsIT {

    private static final String BUDGET = "Deadline-Remaining-Ms";
    private static final String BROWSER = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Nested
    class OnMvc extends OnEitherStack {
        OnMvc() {
            super(WebApplicationType.SERVLET);
        }
    }

    @Nested
    class OnWebFlux extends OnEitherStack {
        OnWebFlux() {
            super(WebApplicationType.REACTIVE);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class OnEitherStack {

        private final ConfigurableApplicationContext app;

        OnEitherStack(WebApplicationType stack) {
            app = new SpringApplicationBuilder(Storefront.class)
                    .web(stack)
                    .properties(
                            "server.port=0",
                            "server.shutdown=immediate",
                            "deadline.server.routes[0].pattern=/costly",
                            "deadline.server.routes[0].min-budget=5m")
                    .run();
        }

        @AfterAll
        void stop() {
            app.close();
        }

        @ParameterizedTest
        @ValueSource(strings = {"0", "300"})
        void aBrowserGetsTheApplicationsPageWithOurHeaders(String budget) throws Exception {
            var reply = send("GET", "/never", BUDGET, budget, "Accept", BROWSER);

            assertPage(reply, 504, "The shop is slow today.");
            assertThat(reply.headers().firstValue("Deadline-Effects")).hasValue("none");
            assertThat(reply.headers().firstValue("Cache-Control").orElseThrow())
                    .contains("no-store");
        }

        @Test
        void aStatusWithNoPageOfItsOwnGetsBootsAndEveryRefusalGivesItsPlaceBack() throws Exception {
            for (int refusal = 0; refusal < 20; refusal++) {
                var reply = send("GET", "/costly", BUDGET, "60000", "Accept", BROWSER);

                assertPage(reply, 503, "Whitelabel Error Page");
                assertThat(reply.headers().firstValue("Retry-After")).isPresent();
            }
        }

        @ParameterizedTest
        @ValueSource(strings = {"login", "broken"})
        void aPageThatCannotBeHadGivesWayToAPlainOne(String trouble) throws Exception {
            var reply = send("GET", "/never", BUDGET, "0", "Accept", BROWSER, "Page", trouble);

            assertPage(reply, 504, "<h1>504 Gateway Timeout</h1>");
            assertThat(reply.headers().firstValue("Location")).isEmpty();
        }

        @ParameterizedTest
        @ValueSource(strings = {"*/*", "application/json", "text/html;q=0.5, application/json", "text/html;q=x"})
        void anApiClientGetsTheProblemWithItsInstance(String accept) throws Exception {
            var reply = send("GET", "/a%22b?token=secret", BUDGET, "0", "Accept", accept);

            assertThat(reply.headers().allValues("Content-Type")).containsExactly("application/problem+json");
            assertThat(reply.body()).isEqualTo("""
                    {"type":"about:blank","title":"Gateway Timeout","status":504,\
                    "detail":"The request's budget ran out.","instance":"/a%22b",\
                    "phase":"arrival","budgetMs":0,"effects":"none"}""");
        }

        @Test
        void oneBeanReshapesTheProblem() throws Exception {
            var reply = send("GET", "/enveloped", BUDGET, "0");

            assertThat(reply.statusCode()).isEqualTo(504);
            assertThat(JsonPath.<Map<String, Object>>read(reply.body(), "$"))
                    .isEqualTo(Map.of("error", Map.of("code", "arrival", "hints", List.of("say \"later\""))));
            assertThat(send("GET", "/botched", BUDGET, "0").body()).contains("\"status\":504");
        }

        @ParameterizedTest
        @ValueSource(strings = {"/annotated", "/mapped", "/filtered", "/secured"})
        void aRefusalAtTheDoorHasTheCorsHeadersOfAnAnswer(String path) throws Exception {
            var answer = send("GET", path, "Origin", Storefront.ALLOWED);
            var refusal = send("GET", path, "Origin", Storefront.ALLOWED, BUDGET, "0");

            assertThat(refusal.statusCode()).isEqualTo(504);
            for (String name : List.of(ALLOW_ORIGIN, "Access-Control-Allow-Credentials")) {
                assertThat(refusal.headers().allValues(name))
                        .hasSize(1)
                        .isEqualTo(answer.headers().allValues(name));
            }
            assertThat(refusal.headers().allValues("Vary")).contains("Origin");
            assertThat(refusal.headers()
                            .firstValue("Access-Control-Expose-Headers")
                            .orElseThrow())
                    .contains("Retry-After", "Deadline-Exceeded");
        }

        @ParameterizedTest
        @CsvSource({
            "/annotated, https://other.example",
            "/filtered, https://other.example",
            "/secured, https://other.example",
            "/secured, http://[malformed",
            "/closed, https://shop.example"
        })
        void anOriginThatIsNotAllowedGetsTheRefusalWithoutThem(String path, String origin) throws Exception {
            var refusal = send("GET", path, "Origin", origin, BUDGET, "0");

            assertThat(refusal.statusCode()).isEqualTo(504);
            assertThat(refusal.body()).startsWith("{").contains("arrival");
            assertThat(refusal.headers().map().keySet()).noneMatch(name -> name.startsWith("access-control"));
        }

        @Test
        void anAllowedPreflightIsAnsweredSoThatThePageCanReadTheRefusalThatFollows() throws Exception {
            var reply = send(
                    "OPTIONS",
                    "/secured",
                    "Origin",
                    Storefront.ALLOWED,
                    "Access-Control-Request-Method",
                    "PUT",
                    BUDGET,
                    "0");

            assertThat(reply.statusCode()).isEqualTo(200);
            assertThat(reply.headers().firstValue(ALLOW_ORIGIN)).hasValue(Storefront.ALLOWED);
            assertThat(reply.headers().firstValue("Access-Control-Allow-Methods"))
                    .hasValue("PUT");
        }

        private static void assertPage(HttpResponse<String> reply, int status, String text) {
            assertThat(reply.body()).contains(text);
            assertThat(reply.statusCode()).isEqualTo(status);
            assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/html");
            assertThat(reply.headers().firstValue("Deadline-Exceeded")).isPresent();
        }

        private HttpResponse<String> send(String method, String path, String... headers) throws Exception {
            String port = app.getEnvironment().getProperty("local.server.port");
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                    .method(method, HttpRequest.BodyPublishers.noBody())
                    .headers(headers)
                    .build();
            return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
        }
    }
}
