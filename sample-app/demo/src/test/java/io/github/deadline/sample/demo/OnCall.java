package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.sample.demo.rig.Service;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Reads what one service has reported since a given moment, as someone on call would. */
final class OnCall {

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Service service;
    private final Instant since = Instant.now();
    private final int logStart;

    OnCall(Service service) throws IOException {
        this.service = service;
        this.logStart = service.log().length();
    }

    /** The starter's lines about requests. */
    List<String> lines() throws IOException {
        return service.log()
                .substring(logStart)
                .lines()
                .filter(line -> line.contains("deadline.expiries"))
                .toList();
    }

    /** The entries of {@code recent} for the requests that began after that moment. */
    List<JsonNode> recent() throws IOException {
        return JSON.readTree(service.read("deadline"))
                .required("recent")
                .valueStream()
                .filter(entry -> Instant.parse(entry.required("at").asText())
                        .minusMillis(entry.required("tookMs").asLong())
                        .isAfter(since))
                .toList();
    }

    String verdict() throws IOException {
        JsonNode verdict = JSON.readTree(service.read("poolwait")).requiredAt("/pools/dataSource/verdict");
        return verdict.required("cause").asText() + ": "
                + verdict.required("explanation").asText();
    }

    /** One line of the log, and one entry of {@code recent}, each name the route, the cause and a trace. */
    void assertNames(Fault fault) throws IOException {
        Cause cause = fault.cause;
        assertThat(lines())
                .as("the log")
                .anySatisfy(line -> assertThat(line)
                        .contains(fault.route() + ":")
                        .contains(cause.words())
                        .containsPattern("Trace \\p{XDigit}{32}"));
        assertThat(recent()).as("recent").anySatisfy(entry -> {
            assertThat(entry.toString()).contains(fault.route()).contains(cause.words());
            assertThat(entry.path("traceId").asText()).hasSize(32);
            assertThat(blames(entry, cause)).as("blames %s", cause).isTrue();
        });
        assertThat(lines() + service.read("deadline") + service.read("poolwait") + service.read("prometheus"))
                .doesNotContain(Fault.SECRET);
    }

    static boolean blames(JsonNode entry, Cause cause) {
        return entry.required("outcome").asText().matches(cause.outcomes())
                && entry.at("/slowest/phase").asText().matches(cause.phases());
    }
}
