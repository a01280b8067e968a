package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Load-balanced clients, which the application calls at {@code /call/CLIENT/SERVICE/PATH}. */
class ClientsIT extends CloudTest {

    static final List<String> CLIENTS = CloudApp.CLIENTS;

    @BeforeEach
    void warmUp() throws Exception {
        for (String client : CLIENTS) {
            assertThat(call(client, "stock", Backend.path("ok"), BUDGET, AMPLE).body())
                    .isEqualTo("fine");
        }
    }

    @ParameterizedTest
    @FieldSource("CLIENTS")
    void aCallTakesTheSettingsOfItsService(String client) throws Exception {
        String path = Backend.path("ok");
        call(client, "rationed", path, BUDGET, AMPLE);

        assertThat(onlyCall(path).budgetMillis()).isBetween(2_500L, 5_000L);
    }

    @ParameterizedTest
    @FieldSource("CLIENTS")
    void aStalledReplyOrBodyIsCutAndNotRetried(String client) throws Exception {
        for (String path : List.of(Backend.path("stall"), Backend.path("nobody"))) {
            assertThat(call(client, "stock", path, BUDGET, SHORT).statusCode()).isEqualTo(504);
            assertClosed(path);
        }
    }

    @ParameterizedTest
    @FieldSource("CLIENTS")
    void aServicesExpiryIsRecognised(String client) throws Exception {
        assertThat(call(client, "stock", Backend.path("expired"), BUDGET, AMPLE).statusCode())
                .isEqualTo(504);
    }

    @ParameterizedTest
    @FieldSource("CLIENTS")
    void theBalancerRetriesWhenNothingForbidsIt(String client) throws Exception {
        String path = Backend.path("flaky");

        assertThat(call(client, "stock", path, BUDGET, AMPLE).body()).isEqualTo("fine");
        assertThat(Backend.calls(path))
                .extracting(call -> call.headers().get("Deadline-Attempt"))
                .containsExactly(null, "2");
    }

    @ParameterizedTest
    @FieldSource("CLIENTS")
    void theBalancerObeysTheVetoAndTheApplicationGetsTheLastReply(String client) throws Exception {
        String path = Backend.path("final");

        assertThat(call(client, "stock", path, BUDGET, AMPLE).body()).isEqualTo("500 broken");
        assertThat(Backend.calls(path)).hasSize(1);
    }

    @ParameterizedTest
    @FieldSource("CLIENTS")
    void withNoDeadlineNothingIsSentAndNothingIsVetoed(String client) throws Exception {
        String path = Backend.path("final");
        call(client, "stock", path);

        assertThat(Backend.calls(path))
                .hasSize(2)
                .allSatisfy(call -> assertThat(call.headers()).doesNotContainKeys(BUDGET, "Deadline-Attempt"));
    }

    private HttpResponse<String> call(String client, String service, String path, String... headers) throws Exception {
        return get("/call/" + client + "/" + service + "/" + path, headers);
    }
}
