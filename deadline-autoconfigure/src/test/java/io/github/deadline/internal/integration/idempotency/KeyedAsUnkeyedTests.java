package io.github.deadline.internal.integration.idempotency;

import static io.github.deadline.internal.integration.idempotency.OrdersApp.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.ModelAndView;

/** Each request is sent with no key, as the control, and with one. */
class KeyedAsUnkeyedTests {

    private static final String FORM = "application/x-www-form-urlencoded";

    private static ConfigurableApplicationContext app;

    @BeforeAll
    static void startApp() {
        app = OrdersApp.on(TestDatabase.create(Engine.H2))
                .sources(Desk.class)
                .run("--spring.servlet.multipart.max-file-size=1KB", "--deadline.idempotency.ignored-headers=X-Clean");
        send(OrdersApp.post(app, "/orders", "warm-up", "ticket"));
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    @Nested
    class WithoutKey extends Cases {
        WithoutKey() {
            super(null);
        }
    }

    @Nested
    class WithKey extends Cases {
        WithKey() {
            super(UUID.randomUUID().toString());
        }

        /** Without the filter, the first request's row has the fingerprint that 0.1.0 stored with it. */
        @Test
        void aRowThatHashesNoRenamedFieldIsStillReplayed() {
            var form = request("/seat", "seat=2&tenant=north").setHeader("Content-Type", FORM);
            send(form);

            assertThat(send(form.header("X-Clean", "renaming")).headers().firstValue("Idempotent-Replayed"))
                    .isPresent();
        }
    }

    abstract static class Cases {

        private final String key;

        Cases(String key) {
            this.key = key;
        }

        @Test
        void aFiltersParametersHoldBesideABody() {
            var reply = send(request("/seat?seat=%3C1%3E&tenant=south", "text").header("X-Clean", "values"));

            assertThat(reply.body()).isEqualTo("1 north");
        }

        @ParameterizedTest
        @ValueSource(strings = {"values", "kept map"})
        void aFilterCleansTheFieldsOfAForm(String how) {
            var form =
                    request("/seat?seat=%3C1%3E", "seat=%3C2%3E&tenant=south").setHeader("Content-Type", FORM);

            assertThat(send(form.header("X-Clean", how)).body()).isEqualTo("1,2 north");
        }

        @Test
        void aWrapperThatKeepsItsRequestStillShowsTheFields() {
            var form = request("/seat", "seat=2&tenant=north").setHeader("Content-Type", FORM);

            assertThat(send(form.header("X-Clean", "kept request")).body()).isEqualTo("2 north");
        }

        @Test
        void aForwardAddsItsParametersToAForm() {
            var form = request("/onward", "seat=1").setHeader("Content-Type", FORM);

            assertThat(send(form).body()).isEqualTo("1 west");
        }

        @Test
        void aFormThatIsParsedAlreadyIsNotDoubled() throws Exception {
            var form = post("/seat").formField("seat", "1").formField("tenant", "east");
            var reply = MockMvcBuilders.webAppContextSetup((WebApplicationContext) app)
                    .addFilters(app.getBean(IdempotencyFilter.class))
                    .build()
                    .perform(key == null ? form : form.header("Idempotency-Key", key));

            assertThat(reply.andReturn().getResponse().getContentAsString()).isEqualTo("1 east");
        }

        @Test
        void anEmptyBodyHasAReader() {
            assertThat(send(request("/lines", "")).body()).isEqualTo("0 lines");
        }

        @Test
        void anUploadOverTheLimitIsTooLarge() {
            String body = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n%s\r\n--b--\r\n";
            var upload = request("/upload", body.formatted("x".repeat(2000)))
                    .setHeader("Content-Type", "multipart/form-data; boundary=b");

            assertThat(send(upload).statusCode()).isEqualTo(413);
        }

        @Test
        void anUploadThatOutlastsTheBudgetIsStored() throws Exception {
            try (Socket socket = new Socket("127.0.0.1", OrdersApp.port(app))) {
                socket.setSoTimeout(20_000);
                String head = "POST /orders HTTP/1.1\r\nHost: shop\r\nContent-Type: text/plain\r\nContent-Length: 6\r\n"
                        + "Deadline-Remaining-Ms: 1000\r\n" + (key == null ? "" : "Idempotency-Key: " + key + "\r\n");
                socket.getOutputStream().write((head + "\r\ntic").getBytes(UTF_8));
                Thread.sleep(1500);
                socket.getOutputStream().write("ket".getBytes(UTF_8));

                assertThat(lines(socket.getInputStream()).readLine()).startsWith("HTTP/1.1 201");
            }
        }

        @Test
        void progressThatIsFlushedArrivesWhileTheHandlerRuns() throws Exception {
            var reply = HttpClient.newHttpClient().send(request("/import", "").build(), BodyHandlers.ofInputStream());
            try (BufferedReader progress = lines(reply.body())) {
                assertThat(progress.readLine() + progress.readLine()).isEqualTo("onetwo");
                app.getBean(Desk.class).seen.release();

                assertThat(progress.readLine()).isEqualTo("seen: true");
            }
        }

        HttpRequest.Builder request(String path, String body) {
            return OrdersApp.post(app, path, key, body);
        }
    }

    private static BufferedReader lines(InputStream bytes) {
        return new BufferedReader(new InputStreamReader(bytes, UTF_8));
    }

    @RestController
    static class Desk {

        final Semaphore seen = new Semaphore(0);

        @PostMapping("/seat")
        String seat(@RequestParam String seat, @RequestParam String tenant) {
            return seat + " " + tenant;
        }

        @PostMapping("/onward")
        ModelAndView onward(@RequestParam String seat) {
            return new ModelAndView("forward:/seat?tenant=west");
        }

        @PostMapping("/lines")
        String countLines(HttpServletRequest request) throws IOException {
            return request.getReader().lines().count() + " lines";
        }

        @PostMapping("/import")
        void runImport(HttpServletResponse response) throws IOException, InterruptedException {
            for (String line : new String[] {"one", "two"}) {
                response.getWriter().println(line);
                response.getWriter().flush();
            }
            response.getWriter().println("seen: " + seen.tryAcquire(10, SECONDS));
        }

        @Bean
        Filter cleaning() {
            return (request, response, chain) -> {
                HttpServletRequest http = (HttpServletRequest) request;
                String how = String.valueOf(http.getHeader("X-Clean"));
                chain.doFilter(
                        switch (how) {
                            case "values" -> new CleanValues(http);
                            case "kept map" -> new CleanMap(http);
                            case "kept request" ->
                                new HttpServletRequestWrapper(http) {
                                    @Override
                                    public String[] getParameterValues(String name) {
                                        return http.getParameterValues(name);
                                    }
                                };
                            case "renaming" ->
                                new HttpServletRequestWrapper(http) {
                                    @Override
                                    public Map<String, String[]> getParameterMap() {
                                        Map<String, String[]> renamed = new HashMap<>();
                                        super.getParameterMap()
                                                .forEach((name, values) -> renamed.put("my-" + name, values));
                                        return renamed;
                                    }
                                };
                            default -> http;
                        },
                        response);
            };
        }
    }

    private static String[] clean(String name, String[] values) {
        if (values == null) {
            return null;
        }
        return name.equals("tenant")
                ? new String[] {"north"}
                : Arrays.stream(values)
                        .map(value -> value.replaceAll("[<>]", ""))
                        .toArray(String[]::new);
    }

    private static final class CleanValues extends HttpServletRequestWrapper {

        CleanValues(HttpServletRequest request) {
            super(request);
        }

        @Override
        public String[] getParameterValues(String name) {
            return clean(name, super.getParameterValues(name));
        }
    }

    private static final class CleanMap extends HttpServletRequestWrapper {

        private Map<String, String[]> kept;

        CleanMap(HttpServletRequest request) {
            super(request);
        }

        @Override
        public Map<String, String[]> getParameterMap() {
            if (kept == null) {
                kept = new HashMap<>(super.getParameterMap());
                kept.replaceAll(KeyedAsUnkeyedTests::clean);
            }
            return kept;
        }

        @Override
        public String[] getParameterValues(String name) {
            return getParameterMap().get(name);
        }
    }
}
