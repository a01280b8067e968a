package com.example.fax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import io.github.deadline.spi.Wait;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.ConfigurableApplicationContext;

class FaxIT {

    private static final Path SOURCES = Path.of("../src/test/java/com/example/fax");

    private final HttpClient http = HttpClient.newHttpClient();
    private ConfigurableApplicationContext app;

    record Settings(@DefaultValue("1") int lines, boolean enabled) {}

    @AfterEach
    void stop() {
        if (app != null) {
            app.close();
        }
    }

    @Test
    void aReadIsCutAndShowsInTheTimeAccountTheMetersAndCoverage() throws Exception {
        start();

        HttpResponse<String> reply = send("GET", "/fax?commands=STATUS");

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Exceeded")).hasValue("fax");
        assertThat(reply.headers().firstValue("Server-Timing").orElseThrow()).contains("fax;desc=\"fax-gateway\"");
        await().untilAsserted(() -> assertThat(app.getBean(Office.class).log).containsExactly("STATUS abandoned"));
        MeterRegistry meters = app.getBean(MeterRegistry.class);
        assertThat(meters.get("deadline.expiries").tag("phase", "fax").counter().count())
                .isOne();
        assertThat(meters.get("deadline.attempts")
                        .tag("dependency", "fax-gateway")
                        .counter()
                        .count())
                .isOne();
        assertThat(coverage()).isEqualTo("enforced");
    }

    @Test
    void aWriteIsAwaitedAndItsRequestFinishesUnlessItWasRejected() throws Exception {
        start("deadline.server.routes[0].pattern=/fax", "deadline.server.routes[0].protected=false");

        assertThat(send("POST", "/fax?commands=SEND,STATUS").body()).isEqualTo("OK,OK");

        HttpResponse<String> rejected = send("POST", "/fax?commands=JUNK,STATUS");
        assertThat(rejected.statusCode()).isEqualTo(504);
        assertThat(rejected.headers().firstValue("Deadline-Effects")).hasValue("none");
    }

    @Test
    void itCanBeSwitchedOffAndHasSettingsOfItsOwn() throws Exception {
        start("deadline.integrations.fax.enabled=false", "deadline.integrations.fax.lines=4");

        assertThat(send("GET", "/fax?commands=STATUS").body()).isEqualTo("OK");
        assertThat(coverage()).isEqualTo("not-covered");
        assertThat(integration().settings(Settings.class).lines()).isEqualTo(4);
    }

    @Test
    void aBudgetTravelsFromAWaitToTheScopeThatReceivesIt() {
        start("deadline.dependencies.fax-gateway.share=0.5", "deadline.dependencies.slow.timeout=40s");
        Integration fax = integration();
        Map<String, String> headers = new HashMap<>();

        try (InboundScope caller = fax.receive("poll", true, Map.of("Deadline-Remaining-Ms", "60000")::get);
                Wait wait = fax.read("fax-gateway")) {
            wait.propagate(headers::put);
            assertThat(wait.timeout().orElseThrow()).isBetween(Duration.ofSeconds(20), Duration.ofMillis(30_001));
        }
        try (InboundScope callee = fax.receive("deliver", false, headers::get)) {
            assertThat(Deadlines.current().orElseThrow().remaining())
                    .isBetween(Duration.ofSeconds(20), Duration.ofSeconds(30));
            fax.write("slow").close();
            assertThat(callee.hasChangedNothing()).isFalse();
        }

        assertThat(Deadlines.current()).isEmpty();
        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(() -> fax.receive("poll", true, Map.of("Deadline-Remaining-Ms", "0")::get));
        assertThat(Deadlines.current()).isEmpty();
        assertThat(app.getBean(MeterRegistry.class)
                        .get("deadline.requests")
                        .tag("route", "GET /fax/poll")
                        .counters())
                .extracting(counter -> counter.getId().getTag("outcome"))
                .containsExactlyInAnyOrder("answered", "expired-on-arrival");
    }

    @Test
    void theManualShowsThisVeryIntegrationWhichIsShortAndUsesNothingInternal() throws IOException {
        String source = Files.readString(SOURCES.resolve("FaxIntegration.java"));

        assertThat(source.lines().count()).isLessThan(60);
        assertThat(Path.of("../../../../docs/integrations.md"))
                .content()
                .contains(source.substring(source.indexOf("/**")));
        try (Stream<Path> files = Files.list(SOURCES)) {
            assertThat(files)
                    .allSatisfy(file -> assertThat(file).content().doesNotContainPattern("deadline[.]internal"));
        }
    }

    private void start(String... settings) {
        app = new SpringApplicationBuilder(Office.class)
                .properties("server.port=0", "deadline.reporting.server-timing=true")
                .properties("management.endpoints.web.exposure.include=deadline")
                .properties(settings)
                .run();
    }

    private Integration integration() {
        return app.getBean(Integrations.class).named("fax");
    }

    private String coverage() throws Exception {
        return JsonPath.read(send("GET", "/actuator/deadline").body(), "$.coverage.fax.level");
    }

    /** The first request warms the application up, which would otherwise be charged to the budget. */
    private HttpResponse<String> send(String method, String path) throws Exception {
        String address = "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port");
        http.send(HttpRequest.newBuilder(URI.create(address + "/fax?commands=")).build(), BodyHandlers.discarding());
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Deadline-Remaining-Ms", "600")
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return http.send(request, BodyHandlers.ofString());
    }
}
