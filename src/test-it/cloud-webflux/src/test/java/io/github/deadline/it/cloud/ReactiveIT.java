package io.github.deadline.it.cloud;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.Socket;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import reactor.core.publisher.Hooks;

class ReactiveIT extends CloudTest {

    @Autowired
    JdbcTemplate jdbc;

    @AfterEach
    void restore() {
        Hooks.disableAutomaticContextPropagation();
    }

    @ParameterizedTest
    @ValueSource(strings = {"carried", "propagated"})
    void aQueryOnBoundedElasticStopsAtTheDeadline(String how) throws Exception {
        if (how.equals("propagated")) {
            // All that spring.reactor.context-propagation=auto does.
            Hooks.enableAutomaticContextPropagation();
        }
        assertThat(runningQueries()).isZero();
        HttpResponse<String> reply = get("/query/" + how, BUDGET, "1500");

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Exceeded")).isPresent();
        await().until(() -> runningQueries() == 0);
    }

    @Test
    void aRouteWhoseBackOffCannotFitAnswersWithTheServicesOwnReply() throws Exception {
        String path = Backend.path("broken");
        HttpResponse<String> reply = get("/patient/" + path, BUDGET, AMPLE);

        assertThat(reply.statusCode()).isEqualTo(500);
        assertThat(reply.body()).isEqualTo("broken");
        assertThat(Backend.calls(path)).hasSize(1);
    }

    @Test
    void aCallerCannotMakeTheBudgetAHopByHopHeader() throws Exception {
        String path = Backend.path("ok");
        try (Socket socket = new Socket("127.0.0.1", port)) {
            String request = "GET /direct/" + path + " HTTP/1.1\r\nHost: gateway\r\n" + BUDGET + ": " + AMPLE
                    + "\r\nConnection: close, " + BUDGET + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));

            assertThat(new String(socket.getInputStream().readNBytes(12), ISO_8859_1))
                    .endsWith("200");
        }
        assertThat(onlyCall(path).budgetMillis()).isPositive();
    }

    private int runningQueries() {
        return jdbc.queryForObject(
                "select count(*) from information_schema.sessions where executing_statement = ?",
                Integer.class,
                CloudApp.ENDLESS_QUERY);
    }
}
