package io.github.deadline.internal.policy.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import io.github.deadline.testing.TestSettings;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SentFormatTest {

    private final Budget enforced = TestBudgets.get(TestBudgets.runtime(new FakeClock()), 1255);
    private final Budget advisory = TestBudgets.get(TestBudgets.observing(new FakeClock()), 1255);

    @ParameterizedTest
    @CsvSource({
        "Deadline-Remaining-Ms, 1250",
        "grpc-timeout, 1250000u",
        "Connect-Timeout-Ms, 1250",
        "X-YaTaxi-Client-TimeoutMs, 1250",
        "Expect-Within, 1.250",
        "x-envoy-expected-rq-timeout-ms, 1250"
    })
    void aFormatIsChosenByItsHeadersName(String header, String value) {
        Call call = Call.of(enforced, stock("dependencies.stock.format=" + header), "GET");

        assertThat(sent(call, Map.of(header, "9"))).containsOnly(entry(header, value));
    }

    @Test
    void anInstantGoesUnderTheChosenName() {
        Dependency stock = stock("dependencies.default.format=rfc-3339", "dependencies.default.header=X-Due");
        Instant before = Instant.now();

        Instant due =
                Instant.parse(sent(Call.of(enforced, stock, "GET"), Map.of()).get("X-Due"));

        assertThat(due).isBetween(before.plusMillis(1249), Instant.now().plusMillis(1250));
    }

    @Test
    void anAdvisoryBudgetIsSentOnlyInFormatsThatCanSaySo() {
        Call expectWithin = Call.of(advisory, stock("dependencies.stock.format=expect-within"), "GET");
        Call grpc = Call.of(advisory, stock("dependencies.stock.format=grpc-timeout"), "GET");

        assertThat(sent(expectWithin, Map.of()))
                .containsOnly(entry("Expect-Within", "1.250"), entry("Expect-Within-Enforced", "false"));
        assertThat(sent(grpc, Map.of("grpc-timeout", "7S"))).containsOnly(entry("grpc-timeout", "7S"));
    }

    @Test
    void aProxiedCallPassesOnNoneOfTheCallersBudgets() {
        Map<String, String> callers = Map.of(
                "grpc-timeout",
                "1m",
                "Deadline-Enforce",
                "false",
                "X-Request-Start",
                "t=1",
                "X-Due",
                "1",
                "Accept",
                "*/*");

        assertThat(sent(Call.proxied(enforced, stock("server.headers.absolute=X-Due"), "GET"), callers))
                .containsOnly(entry("Deadline-Remaining-Ms", "1250"), entry("Accept", "*/*"));
    }

    @Test
    void aFormatAndAHeaderNameThatDoNotGoTogetherAreRejected() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> stock("dependencies.stock.format=epoch-millis"))
                .withMessageContainingAll("'header'", "stock");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> stock("dependencies.stock.header=X-Due"))
                .withMessageContainingAll("'header'", "stock");
    }

    private static Dependency stock(String... settings) {
        DeadlineProperties properties = TestSettings.bind(settings);
        return new Dependencies(
                        properties.dependencies(),
                        properties.server().headers().absolute(),
                        Guard.Factory.MISSING,
                        null)
                .service("stock");
    }

    private static Map<String, String> sent(Call call, Map<String, String> earlier) {
        Map<String, String> headers = new HashMap<>(earlier);
        call.attempt().writeHeaders((name, value) -> headers.compute(name, (key, old) -> value));
        return headers;
    }
}
